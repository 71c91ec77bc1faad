package tree_test

import (
	"encoding/json"
	"testing"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

func generate(source gen.Source, options gen.Options) *tree.Program {
	return tree.Generate(source, options, tree.AnyRecipe(source, options))
}

func TestMutantsLowerToValidModules(t *testing.T) {
	groups := []tree.Group{tree.Anything, tree.Expressions, tree.Memory, tree.Control}
	donor := generate(gen.Seed(0, 0), gen.Options{})
	for index := range uint64(400) {
		source, options := gen.Seed(1, index), gen.Options{}
		if index%5 == 0 {
			options.Without = gen.Functions
		}
		program := generate(source, options)
		for range 10 {
			m := program.Lower().Module
			err := mir.Validate(m)
			if err != nil || !program.IsWellFormed() {
				t.Fatalf("program %d: %v\n%s", index, err, m.Text())
			}
			parent, before := program, m.Text()
			program = parent.Mutate(source, options, groups[index/6%4], 1+int(index%3), donor)
			if index%2 == 0 {
				program = program.Cut(source, options)
			}
			if parent.Lower().Module.Text() != before {
				t.Fatalf("mutating program %d changed it", index)
			}
		}
		donor = program
	}
}

func TestStoredTreesAreChecked(t *testing.T) {
	program := generate(gen.Seed(2, 0), gen.Options{})
	text, _ := json.Marshal(program)
	var read tree.Program
	err := json.Unmarshal(text, &read)
	if err != nil || read.Lower().Module.Text() != program.Lower().Module.Text() {
		t.Fatalf("%s does not read back (%v)", text, err)
	}
	read.Functions[1].Result = &tree.Node{Kind: tree.Read, Type: tree.Int, Ref: 99}
	if read.IsWellFormed() {
		t.Error("a variable that does not exist is taken")
	}
}

func TestRaisedProgramsMeanTheSame(t *testing.T) {
	const programs = 600
	setup := outcome.Setup{Limits: outcome.Limits{Steps: 1000, Memory: 1 << 20}}
	compared := 0
	for index := range uint64(programs) {
		source := gen.Seed(3, index)
		m := generate(source, gen.Options{Without: gen.Irreducible}).Lower().Module
		if index%30 == 0 {
			m = gen.Generate(source, gen.Options{Size: 40, Without: gen.Irreducible | gen.TypedFields | gen.Weak})
		}
		types := map[[2]int]mir.Type{}
		note := func(position int, v mir.Value, c mir.Const) { types[[2]int{position, int(v)}] = c.Type }
		want, _ := interp.Run(t.Context(), m, interp.Options{Setup: setup, Observe: note})
		raised := tree.Raise(m, func(position int, v mir.Value) mir.Type { return types[[2]int{position, int(v)}] })
		if raised == nil || !want.Conclusive() {
			continue
		}
		compared++
		for range 4 {
			mutant := raised.Mutate(source, gen.Options{}, tree.Anything, 2, raised).Cut(source, gen.Options{})
			err := mir.Validate(mutant.Lower().Module)
			if err != nil || !mutant.IsWellFormed() {
				t.Fatalf("a mutant of program %d: %v\n%s", index, err, mutant.Lower().Module.Text())
			}
		}
		again := raised.Lower().Module
		got, _ := interp.Run(t.Context(), again, interp.Options{})
		if !outcome.Equivalent(&want, &got) {
			t.Fatalf("program %d:\n%s\nbecomes\n%s", index, m.Text(), again.Text())
		}
	}
	if 2*compared < programs {
		t.Errorf("only %d programs could be compared", compared)
	}
}
