package prove_test

import (
	"slices"
	"testing"

	"github.com/prepcheck/prepcheck/internal/evidence/prove"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

func TestPlantedBugsAreRefutedFromParameters(t *testing.T) {
	if z3Missing != nil {
		t.Skip(z3Missing)
	}
	refuted, total := 0, 0
	for _, witness := range slices.Concat(witnessPairs(t), givenPairs(t)) {
		if mir.Validate(witness.after) != nil {
			continue
		}
		total++
		p, _ := withSharedParameters(witness)
		if refutes(t, p) {
			refuted++
		} else {
			t.Logf("%s is not refuted", p.name)
		}
	}
	t.Logf("%d of %d are refuted", refuted, total)
	if 10*refuted < 9*total {
		t.Errorf("only %d of %d are refuted", refuted, total)
	}
}

// withSharedParameters makes a parameter of each constant that both entries have under one id, and returns their values.
func withSharedParameters(p pair) (pair, []outcome.Value) {
	p.before, p.after = p.before.Clone(), p.after.Clone()
	original, changed := p.before.Main(), p.after.Main()
	p.options.Entry = original.Name
	args := usualArguments(original)
	twins := map[int64]*mir.Instr{}
	for _, in := range changed.Instrs() {
		if in.Op == mir.OpConst {
			twins[changed.ValueID(in.Dst)] = in
		}
	}
	for _, in := range original.Instrs() {
		if in.Op != mir.OpConst {
			continue
		}
		twin := twins[original.ValueID(in.Dst)]
		if twin != nil && twin.Const == in.Const {
			args = append(args, outcome.Value{Const: in.Const})
			makeParameter(original, in)
			makeParameter(changed, twin)
		}
	}
	return p, args
}

func usualArguments(entry *mir.Function) []outcome.Value {
	args := make([]outcome.Value, len(entry.Params))
	copy(args, outcome.CommandLine())
	return args
}

func makeParameter(f *mir.Function, constant *mir.Instr) {
	param := f.NewValue()
	f.Params = append(f.Params, param)
	*constant = mir.Instr{Op: mir.OpCopy, Dst: constant.Dst, Args: []mir.Value{param}}
}

func refutes(t *testing.T, p pair) bool {
	prover := prove.New(p.before, p.after, p.options)
	help := solver(func(input outcome.Input) bool { return differs(p.before, p.after, input) })
	for _, name := range prover.Changed(t.Context()) {
		result, err := prover.Solve(t.Context(), name, *help)
		if err != nil {
			t.Fatal(err)
		}
		if result.Input != nil {
			return differs(p.before, p.after, *result.Input)
		}
		t.Logf("%s: %s: %s", p.name, name, result.Reason)
	}
	return false
}
