package source_test

import (
	"testing"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/campaign/search/source"
	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

func run(t *testing.T, m *mir.Module, steps int64) *outcome.Outcome {
	t.Helper()
	ran, _ := interp.Run(t.Context(), m, interp.Options{Setup: outcome.Setup{Limits: outcome.Limits{Steps: steps, Memory: 1 << 20}}})
	return &ran
}

func TestSourceMeansWhatItsTreeDoes(t *testing.T) {
	const programs, generations = 800, 4
	compared := 0
	for index := range uint64(programs) {
		choices, options := gen.Seed(1, index), gen.Options{}
		if index%4 == 0 {
			options.Without = gen.Functions
		}
		program := tree.Generate(choices, options, tree.AnyRecipe(choices, options))
		for range generations {
			lowered := program.Lower()
			program = program.Mutate(choices, options, tree.Anything, 2, program)
			file, want := source.Write(lowered), run(t, lowered.Module, 1000)
			if file == nil || !want.Conclusive() {
				continue
			}
			compared++
			_, m, err := compiler.FromTree(file)
			if err != nil {
				t.Fatalf("program %d: %v\n%s", index, err, hako.Print(file))
			}
			got := run(t, m, 100_000)
			if !outcome.Identical(want, got) {
				t.Fatalf("program %d differs %s\n%s\n%s", index, outcome.FirstDifference(want, got), hako.Print(file), lowered.Module.Text())
			}
		}
	}
	if 4*compared < programs*generations {
		t.Errorf("only %d programs could be compared", compared)
	}
}

func TestAnUnknownKindIsSkipped(t *testing.T) {
	const unknown = tree.Kind(255)
	for _, spoil := range []func(*tree.Function){
		func(f *tree.Function) { f.Result = &tree.Node{Kind: unknown, Type: tree.Int} },
		func(f *tree.Function) { f.Body.Kids = []*tree.Node{{Kind: unknown}} },
	} {
		main := &tree.Function{Body: &tree.Node{Kind: tree.Block}, Result: &tree.Node{Kind: tree.Literal, Type: tree.Int, Const: mir.Int(0)}}
		lowered := (&tree.Program{Functions: []*tree.Function{main}, InMain: true}).Lower()
		if source.Write(lowered) == nil {
			t.Fatal("the plain program is skipped")
		}
		spoil(main)
		if source.Write(lowered) != nil {
			t.Error("it is written")
		}
	}
}
