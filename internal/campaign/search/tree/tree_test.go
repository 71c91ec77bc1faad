package tree_test

import (
	"encoding/json"
	"testing"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/mir"
)

func generate(source gen.Source, options gen.Options) *tree.Program {
	return tree.Generate(source, options, tree.AnyForm(source))
}

func TestMutantsLowerToValidModules(t *testing.T) {
	donor := generate(gen.Seed(0, 0), gen.Options{})
	for index := range uint64(900) {
		source, options := gen.Seed(1, index), gen.Options{}
		if index%5 == 0 {
			options.Without = gen.Functions
		}
		program := generate(source, options)
		for range 6 {
			m := program.Lower().Module
			err := mir.Validate(m)
			if err != nil || !program.IsWellFormed() {
				t.Fatalf("program %d: %v\n%s", index, err, m.Text())
			}
			parent, before := program, m.Text()
			program = parent.Mutate(source, options, 1+int(index%3), donor)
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
