package tree

import (
	"testing"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

func TestEachIdiomRunsNearlyInFullOnSomeInput(t *testing.T) {
	options := interp.Options{Setup: outcome.Setup{Limits: outcome.Limits{Steps: 1000, Memory: 1 << 20}}}
	for position, idiom := range idioms() {
		var m *mir.Module
		most := 0
		for index := range uint64(40) {
			program := Generate(gen.Seed(1, index), gen.Options{}, &Recipe{idiom: idiom})
			m = program.Lower().Module
			err := mir.Validate(m)
			if err != nil || !program.IsWellFormed() {
				t.Fatalf("idiom %d: %v\n%s", position, err, m.Text())
			}
			ran, profile := interp.Run(t.Context(), m, options)
			if ran.End == outcome.Returned {
				most = max(most, 100*profile.Executed()/m.Size())
			}
		}
		if most < 80 {
			t.Errorf("only %d%% of idiom %d runs:\n%s", most, position, m.Text())
		}
	}
}
