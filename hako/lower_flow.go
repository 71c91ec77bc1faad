package hako

import (
	"maps"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// label is a block that code jumps to. It follows the variables that change between its making and its placing.
type label struct {
	block *mir.Block
	slots int // the variables that are in scope there
	// initial holds what each of them that has changed was at first, as far as lowering.changes[:seen] tells.
	initial map[int]mir.Value
	seen    int
	edges   []edge
}

// edge is a jump, with the values of the variables that had changed by then.
type edge struct {
	from   mir.Label
	values map[int]mir.Value
}

// change is an entry in the log of assignments.
type change struct {
	slot   int
	before mir.Value
}

func (l *lowering) set(slot int, value mir.Value) {
	l.changes = append(l.changes, change{slot, l.variables[slot].value})
	l.variables[slot].value = value
}

func (l *lowering) newLabel() *label {
	return &label{block: l.b.Func.NewBlock(), slots: len(l.variables), initial: map[int]mir.Value{}, seen: len(l.changes)}
}

// changed lists the variables of a label that have been assigned since it was made.
func (l *lowering) changed(at *label) []int {
	for _, c := range l.changes[at.seen:] {
		_, known := at.initial[c.slot]
		if !known && c.slot < at.slots {
			at.initial[c.slot] = c.before
		}
	}
	at.seen = len(l.changes)
	return slices.Sorted(maps.Keys(at.initial))
}

func (l *lowering) addEdge(to *label) {
	e := edge{l.b.Block.Label, map[int]mir.Value{}}
	for _, slot := range l.changed(to) {
		e.values[slot] = l.variables[slot].value
	}
	to.edges = append(to.edges, e)
}

// valueOn returns the value that a variable has on one jump to the label.
func (at *label) valueOn(e edge, slot int) mir.Value {
	value, hadChanged := e.values[slot]
	if !hadChanged {
		return at.initial[slot]
	}
	return value
}

// leave ends the block with a terminator. What follows is unreachable, until a label is placed.
func (l *lowering) leave(terminator *mir.Instr, targets ...*label) {
	for _, target := range targets {
		terminator.Labels = append(terminator.Labels, target.block.Label)
		if l.reachable {
			l.addEdge(target)
		}
	}
	l.b.Block, l.reachable = &mir.Block{}, false
}

func (l *lowering) jump(to *label) { l.leave(l.effect(mir.OpJump, ""), to) }

func (l *lowering) branch(cond mir.Value, yes, no *label) {
	l.leave(l.effect(mir.OpBranch, "", cond), yes, no)
}

// goOnIf jumps to otherwise unless cond holds.
func (l *lowering) goOnIf(cond mir.Value, otherwise *label) {
	next := l.newLabel()
	l.branch(cond, next, otherwise)
	l.place(next)
}

// ret returns the value, or null for NoValue.
func (l *lowering) ret(value mir.Value) {
	in := l.effect(mir.OpRet, "")
	if value != mir.NoValue {
		in.Args = []mir.Value{value}
	}
	l.leave(in)
}

// place goes on at a label, all of whose jumps have been made.
func (l *lowering) place(at *label) {
	if len(at.edges) == 0 {
		return
	}
	l.b.Block, l.reachable = at.block, true
	l.blocks = append(l.blocks, at.block)
	for _, slot := range l.changed(at) {
		first := at.valueOn(at.edges[0], slot)
		differs := func(e edge) bool { return at.valueOn(e, slot) != first }
		if !slices.ContainsFunc(at.edges, differs) {
			l.set(slot, first)
			continue
		}
		phi := l.newPhi(slot)
		at.fill(phi, slot)
	}
}

// newPhi gives a variable a phi as its value.
func (l *lowering) newPhi(slot int) *mir.Instr {
	phi := l.define(mir.OpPhi, "")
	setVariable(phi, l.variables[slot].name)
	held := l.records[l.variables[slot].value]
	if held != nil { // and so on every path, as assign sees to
		l.records[phi.Dst] = &record{Box: held.Box}
	}
	l.set(slot, phi.Dst)
	return phi
}

// fill gives a phi the variable's value at each jump to the label.
func (at *label) fill(phi *mir.Instr, slot int) {
	for _, e := range at.edges {
		phi.AddIncoming(at.valueOn(e, slot), e.from)
	}
}

// condition jumps to yes if e is true, and else to no.
func (l *lowering) condition(e Expr, yes, no *label) {
	defer l.moveTo(l.moveTo(e.Position()))
	binary, _ := e.(*Binary)
	if binary == nil || binary.Op != "&&" && binary.Op != "||" {
		l.branch(l.expr(e), yes, no)
		l.forgetBoxes()
		return
	}
	right := l.newLabel()
	if binary.Op == "&&" {
		l.condition(binary.Left, right, no)
	} else {
		l.condition(binary.Left, yes, right)
	}
	l.place(right)
	l.condition(binary.Right, yes, no)
}

// choice is an expression with several arms, each of which gives its value.
type choice struct {
	slot int
	end  *label
}

func (l *lowering) newChoice() choice {
	l.variables = append(l.variables, variable{})
	return choice{len(l.variables) - 1, l.newLabel()}
}

func (l *lowering) give(c choice, value mir.Value) {
	l.set(c.slot, value)
	l.jump(c.end)
}

// chosen goes on after the last arm, and returns the value.
func (l *lowering) chosen(c choice) mir.Value {
	l.place(c.end)
	value := l.variables[c.slot].value
	l.variables = l.variables[:c.slot]
	return value
}

// either lowers an expression with two arms. test jumps to one of them.
func (l *lowering) either(test func(yes, no *label), then, otherwise func() mir.Value) mir.Value {
	c := l.newChoice()
	yes, no := l.newLabel(), l.newLabel()
	test(yes, no)
	l.place(yes)
	l.give(c, then())
	l.place(no)
	l.give(c, otherwise())
	return l.chosen(c)
}

// whether is the test of a condition, for either.
func (l *lowering) whether(cond Expr) func(yes, no *label) {
	return func(yes, no *label) { l.condition(cond, yes, no) }
}

// whetherNull is the test for null, for either.
func (l *lowering) whetherNull(value mir.Value) func(yes, no *label) {
	return func(yes, no *label) { l.branch(l.apply(mir.Eq, value, l.null()), yes, no) }
}
