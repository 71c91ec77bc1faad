package interp

import (
	"context"
	"maps"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Hooks let a search for inputs watch and steer a run. Each may be nil.
type Hooks struct {
	// Invent makes up the answer of the event at a place, once Answers has run out.
	Invent func(at outcome.Place) (outcome.Value, bool)
	// Called is told of each call of one of the module's functions, by its position in Functions.
	// args copies the arguments out, or gives false if they hold more than that many values.
	Called func(function int, args func(most int) ([]outcome.Value, bool))
	// Compared sees the operands of each comparison. A reference comes as its type alone.
	Compared func(a, b mir.Const)
	// Steer decides each branch, given the way that it would go.
	Steer func(branch *mir.Instr, taken bool) bool
	// Ran is told of each instruction that has run, but for a ret.
	Ran func(in *mir.Instr, call Call)
}

// Call is an active call. It is valid only until the hook that was given it returns.
type Call struct {
	// Depth is 1 for the entry function.
	Depth int
	regs  []value
}

// Object is equal for two references to one object.
type Object struct{ object *object }

// Held returns what a value of the call holds. A reference comes as its type and its object.
func (c Call) Held(v mir.Value) (mir.Const, Object) {
	return c.regs[v].asConst(), Object{c.regs[v].object}
}

func (m *machine) tellCall(f *function, args []value) {
	m.Called(f.position, func(most int) ([]outcome.Value, bool) {
		seen := map[*object]bool{}
		for pending := slices.Clone(args); len(pending) > 0; pending = pending[1:] {
			v := pending[0]
			if v.typ == mir.TypeWeak {
				return nil, false
			}
			if v.object == nil || seen[v.object] {
				continue
			}
			seen[v.object] = true
			most -= len(v.items) + len(v.entries) + len(v.text)/bytesPerStep
			if most < 0 {
				return nil, false
			}
			pending = slices.AppendSeq(append(pending, v.items...), maps.Values(v.entries))
		}
		return export(value{typ: mir.TypeArray, object: &object{items: args}}).Contents.Items, true
	})
}

// Evaluate gives the result of an operator, a type operation or a built-in method on constants.
// It gives false if that traps, is unsupported, or is no constant.
func Evaluate(in *mir.Instr, operands []mir.Const) (result mir.Const, ok bool) {
	const mostSteps = 1000
	m := &machine{ctx: context.Background()}
	m.Limits.Steps = mostSteps
	defer func() {
		r := recover()
		_, stopped := r.(stop)
		if r != nil && !stopped {
			panic(r)
		}
	}()
	local, regs := *in, make([]value, len(operands))
	local.Args = make([]mir.Value, len(operands))
	for i := range operands {
		local.Args[i], regs[i] = mir.Value(i), constant(&operands[i], &site{})
	}
	switch in.Op {
	case mir.OpBinop:
		result = m.binop(in.Operator, regs[0], regs[1]).asConst()
	case mir.OpCompare:
		result = mir.Bool(m.compare(in.Operator, regs[0], regs[1]))
	case mir.OpBranch:
		result = mir.Bool(truth(regs[0]))
	case mir.OpUnop, mir.OpSelect, mir.OpChecked, mir.OpCheckedCompare, mir.OpTypeCheck, mir.OpTypeCast, mir.OpMethod:
		result = m.evaluate(&local, &site{}, regs).asConst()
	default:
		return result, false
	}
	return result, result.Type.Set().Within(mir.Scalars)
}
