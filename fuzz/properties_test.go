package fuzz_test

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/subject/standin"
	"github.com/prepcheck/prepcheck/mir"
)

func TestMain(m *testing.M) {
	if os.Getenv(standin.BugsVariable) != "" { // the executable is being run as a compiler
		standin.Main()
	}
	_ = flag.Set("rapid.seed", "1") // the command line can still choose another
	os.Exit(m.Run())
}

// drawn takes the generator's choices from rapid, which can then shrink them.
type drawn struct{ *rapid.T }

func (d drawn) Intn(n int) int { return rapid.IntRange(0, n-1).Draw(d.T, "") }

func (drawn) Section() {}

func drawProgram(t *rapid.T) *mir.Module {
	options := gen.Options{Size: rapid.IntRange(1, 300).Draw(t, "size"), Depth: rapid.IntRange(1, gen.MaxDepth).Draw(t, "depth")}
	return gen.Generate(drawn{t}, options).Respelt(rapid.SampledFrom(mir.Spellings).Draw(t, "spelling"))
}

func TestProgramsAreValidAndRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawProgram(t)
		err := mir.Validate(m)
		if err != nil {
			t.Fatalf("%v\n%s", err, m.Text())
		}
		for _, written := range [][]byte{m.JSON(), []byte(m.Text())} {
			again, err := mir.Parse(written)
			if err != nil || again.Text() != m.Text() {
				t.Fatalf("%v\n%s", err, written)
			}
		}
	})
}

func TestAnyPassesKeepTheMeaningOnAnyEngine(t *testing.T) {
	targets := engineTargets()
	rapid.Check(t, func(t *rapid.T) {
		passes := rapid.SliceOfDistinct(rapid.SampledFrom(aotprep.Passes()), rapid.ID).Draw(t, "passes")
		checker := rapid.SampledFrom(targets).Draw(t, "engine").Checker
		checker.Subject = pipeline.SubjectOf(aotprep.Optimizer{Passes: passes, Validate: true, CurrentHelpers: rapid.Bool().Draw(t, "current")})
		checker.Checks = check.Equiv
		m := drawProgram(t)
		r, err := checker.One(t.Context(), m)
		if err != nil || r.Worst() != nil || r.Inconclusive != "" {
			t.Fatalf("%v %+v\n%s", err, r, m.Text())
		}
	})
}

// fold is left out: it stops after a few rounds of removing branches.
func TestPassesAreIdempotent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawProgram(t)
		for _, pass := range []string{"copy_prop", "strlen", "loop_hoist", "const_dedup", "binop_cse", "collections_hot", "dead_code"} {
			optimizer := aotprep.Optimizer{Passes: []string{pass}}
			once, _ := optimizer.Optimize(t.Context(), m)
			twice, _ := optimizer.Optimize(t.Context(), once)
			if twice.Text() != once.Text() {
				t.Fatalf("%s changes its own output:\n%s\n%s", pass, once.Text(), twice.Text())
			}
		}
	})
}
