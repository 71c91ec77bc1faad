package edit

import (
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/mir"
)

// editor plans one edit at a spot.
type editor struct {
	pick.Source
	twins *Twins
	spot
	side *change.Side
	held []mir.Const
}

// planner gives nil where its edit does not fit.
type planner struct {
	weight int
	plan   func(*editor) *plan
}

var planners = []planner{
	{5, (*editor).changeConstant},
	{4, (*editor).changeOperator},
	{5, (*editor).useOtherValue},
	{4, (*editor).useConstant},
	{6, (*editor).wrapOperand},
	{2, (*editor).changeType},
	{1, (*editor).swap},
	{9, (*editor).insertAccess},
	{6, (*editor).varyInvariant},
	{2, (*editor).insertPrint},
	{1, (*editor).insertDivision},
	{2, (*editor).insertRepeat},
}

func (e *editor) changeConstant() *plan {
	if e.Op != mir.OpConst {
		return e.useConstant()
	}
	c := pick.Other(e, e.Const)
	return &plan{sort: "constant", detail: change.Sort(c), alter: func(_ *mir.Builder, _ []mir.Value, in *mir.Instr) { in.Const = c }}
}

func (e *editor) changeOperator() *plan {
	if e.Operator == mir.NoOperator || e.Op == mir.OpChecked {
		return nil
	}
	operator := pick.Operator(e, e.Operator, e.held[e.Args[0]].Type)
	return &plan{sort: "operator", detail: operator.String(), alter: func(_ *mir.Builder, _ []mir.Value, in *mir.Instr) { in.Operator = operator }}
}

// replaceOperand plans to give the instruction what build makes of one of its operands.
func (e *editor) replaceOperand(at int, sort, detail string, reads []mir.Value, build func(b *mir.Builder, old mir.Value, reads []mir.Value) mir.Value) *plan {
	return &plan{sort: sort, detail: fmt.Sprint(at, " ", detail), reads: reads, alter: func(b *mir.Builder, reads []mir.Value, in *mir.Instr) {
		in.Args[at] = build(b, in.Args[at], reads)
	}}
}

// anyOperand gives false if the instruction has none.
func (e *editor) anyOperand() (at int, t mir.Type, ok bool) {
	if len(e.Reads()) == 0 {
		return 0, 0, false
	}
	at = e.Intn(len(e.Args))
	return at, e.held[e.Args[at]].Type, true
}

func (e *editor) useOtherValue() *plan {
	at, t, ok := e.anyOperand()
	if !ok {
		return nil
	}
	v := e.anyValue(t.Set())
	if v == mir.NoValue || v == e.Args[at] {
		return nil
	}
	return e.replaceOperand(at, "value", e.side.Describe(v), []mir.Value{v}, func(_ *mir.Builder, _ mir.Value, reads []mir.Value) mir.Value { return reads[0] })
}

func (e *editor) useConstant() *plan {
	at, t, ok := e.anyOperand()
	if !ok || !t.Set().Within(mir.Scalars) {
		return nil
	}
	c, def := pick.Const(e, t), e.side.Def(e.Args[at])
	if def != nil && def.Op == mir.OpConst {
		c = pick.Other(e, def.Const)
	}
	return e.replaceOperand(at, "constant", change.Sort(c), nil, func(b *mir.Builder, _ mir.Value, _ []mir.Value) mir.Value { return b.Const(c) })
}

// scalarFeatures holds what a value of each type needs, to stand where one of another type stood.
var scalarFeatures = map[mir.Type]gen.Features{mir.TypeFloat: gen.Floats, mir.TypeString: gen.Strings, mir.TypeBool: gen.BoolConstants}

// changeType gives an instruction a constant of another type than its operand had.
func (e *editor) changeType() *plan {
	at, old, ok := e.anyOperand()
	t := pick.One(e, mir.TypeInt, mir.TypeFloat, mir.TypeFloat, mir.TypeString, mir.TypeString, mir.TypeBool, mir.TypeNull)
	if !ok || t == old {
		return nil
	}
	c := pick.Const(e, t)
	p := e.replaceOperand(at, "type", t.String(), nil, func(b *mir.Builder, _ mir.Value, _ []mir.Value) mir.Value { return b.Const(c) })
	return p.needing(gen.Mixed | scalarFeatures[t])
}

func (e *editor) wrapOperand() *plan {
	at, t, ok := e.anyOperand()
	if !ok || e.Op == mir.OpPhi || !t.Set().Within(mir.Numbers|mir.Strings|mir.Bools) {
		return nil
	}
	operator, c := pick.One(e, pick.Operators...), pick.Const(e, t)
	givesTruth := operator.Op() == mir.OpCompare || operator == mir.Not
	if !operator.Takes().Has(t.Set()) || givesTruth && t != mir.TypeBool && e.Op != mir.OpBranch {
		return nil
	}
	return e.replaceOperand(at, "wrap", operator.String(), nil, func(b *mir.Builder, old mir.Value, _ []mir.Value) mir.Value {
		if operator.Op() == mir.OpUnop {
			return b.Apply(operator, old)
		}
		return b.Apply(operator, old, b.Const(c))
	})
}

// swap exchanges the last two operands, or a branch's targets.
func (e *editor) swap() *plan {
	if e.Op != mir.OpBranch && len(e.Reads()) < 2 {
		return nil
	}
	return &plan{sort: "swap", alter: func(_ *mir.Builder, _ []mir.Value, in *mir.Instr) {
		if in.Op == mir.OpBranch {
			slices.Reverse(in.Labels)
		} else {
			slices.Reverse(in.Args[len(in.Args)-2:])
		}
	}}
}

// anyValue returns one of those types that can be read at the spot, or NoValue.
func (e *editor) anyValue(types mir.TypeSet) mir.Value {
	chosen, seen := mir.NoValue, 0
	for v := mir.Value(1); int(v) < len(e.held); v++ {
		if !types.Has(e.held[v].Type.Set()) || e.held[v].Type == mir.TypeNull || !e.canRead(v) {
			continue
		}
		seen++
		if e.Intn(seen) == 0 {
			chosen = v
		}
	}
	return chosen
}

func (e *editor) canRead(v mir.Value) bool {
	def := e.side.Def(v)
	switch {
	case def == nil || e.Op == mir.OpPhi: // validation has the last word
		return true
	case def.Node == e.Node:
		return def.Index < e.Index
	}
	return e.side.Dominates(def.Node, e.Node)
}

func (e *editor) insertion(sort, detail string, build func(b *mir.Builder, reads []mir.Value), reads ...mir.Value) *plan {
	if e.Op == mir.OpPhi || slices.Contains(reads, mir.NoValue) {
		return nil
	}
	return &plan{sort: sort, detail: detail, reads: reads, insert: build}
}

func (e *editor) insertPrint() *plan {
	v := e.anyValue(mir.Scalars | mir.Collections)
	return e.insertion("print", e.side.Describe(v), func(b *mir.Builder, reads []mir.Value) { b.Print(reads[0]) }, v)
}

func (e *editor) insertDivision() *plan {
	divisor := e.anyValue(mir.Ints)
	return e.insertion("division", e.side.Describe(divisor), func(b *mir.Builder, reads []mir.Value) { b.Apply(mir.Div, reads[0], reads[0]) }, divisor)
}

// insertRepeat does again what another instruction of the function does, and prints the result.
func (e *editor) insertRepeat() *plan {
	other := pick.One(e, e.side.Instrs...)
	if other.Op.IsTerminator() || other.Op == mir.OpPhi || len(other.Reads()) == 0 {
		return nil
	}
	return e.insertion("repeat", change.Shape(other.Instr), func(b *mir.Builder, reads []mir.Value) {
		again := b.Effect(other.Op, other.Name, reads...)
		again.Operator, again.Extern, again.Const = other.Operator, other.Extern, other.Const
		if other.Dst != mir.NoValue {
			again.Dst = b.Func.NewValue()
			b.Print(again.Dst)
		}
	}, other.Args...)
}
