package change

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
)

// Fault says where an optimized program goes wrong. Either part is empty if it is not known.
type Fault struct {
	// Value tells of the first value that differs, and Rewrite of the change that is nearest to it.
	Value, Rewrite string
}

// tracedSteps bounds the part of a run in which a wrong value is looked for.
const tracedSteps = 200_000

// definition is one time that a value was computed.
type definition struct {
	mir.Const
	time int
}

// trace holds the definitions of each value of each function.
// It also gives the instruction that trapped, or nil.
func trace(ctx context.Context, m *mir.Module, options interp.Options) ([][][]definition, *mir.Instr) {
	all, time := make([][][]definition, len(m.Functions)), 0
	for i, f := range m.Functions {
		all[i] = make([][]definition, f.NumValues())
	}
	options.Limits.Steps = tracedSteps
	options.Observe = func(function int, v mir.Value, c mir.Const) {
		time++
		all[function][v] = append(all[function][v], definition{c, time})
	}
	ended, _ := interp.Run(ctx, m, options)
	if len(ended.Trace) == 0 {
		return all, nil
	}
	return all, ended.Trace[0].Instr
}

// wrongValue is a definition of the original, and what the optimized program has for it.
type wrongValue struct {
	pair     *Pair
	value    mir.Value
	turn     int
	expected definition
	actual   mir.Const
}

// Locate runs two valid modules that differ, and says where that begins.
func Locate(ctx context.Context, before, after *mir.Module, options interp.Options) Fault {
	pairs := Match(before, after)
	expected, oldTrap := trace(ctx, before, options)
	actual, newTrap := trace(ctx, after, options)
	var first *wrongValue
	for _, p := range pairs {
		for _, link := range p.counterparts() {
			wrong := p.compare(link[0], link[1], expected[p.Before.Position][link[0]], actual[p.After.Position][link[1]])
			if wrong != nil && (first == nil || wrong.expected.time < first.expected.time) {
				first = wrong
			}
		}
	}
	var fault Fault
	if first != nil {
		fault.Value = first.String()
	}
	rewrites := Rewrites(pairs)
	atTrap := slices.IndexFunc(rewrites, func(r Rewrite) bool {
		return r.Before != nil && r.Before.Instr == oldTrap || r.After != nil && r.After.Instr == newTrap
	})
	switch {
	case first == nil && atTrap >= 0:
		fault.Rewrite = rewrites[atTrap].String()
	case len(rewrites) > 0 && (first != nil || len(rewrites) <= fewRewrites):
		fault.Rewrite = slices.MinFunc(rewrites, func(a, b Rewrite) int { return a.distance(first) - b.distance(first) }).String()
	}
	return fault
}

// fewRewrites is as many as can be chosen from without a wrong value to go by.
const fewRewrites = 12

// counterparts pairs each value with the same one after, and with whatever is read in its place.
func (p *Pair) counterparts() (links [][2]mir.Value) {
	for v, same := range p.Values {
		if same != mir.NoValue {
			links = append(links, [2]mir.Value{mir.Value(v), same})
		}
	}
	for _, in := range p.Before.Instrs {
		if in.Twin < 0 || in.Op == mir.OpPhi {
			continue
		}
		twin := p.After.Instrs[in.Twin]
		if !sameOperation(in.Instr, twin.Instr) || len(twin.Args) != len(in.Args) {
			continue
		}
		for i, v := range in.Reads() {
			isKept := slices.Contains(twin.Args, p.Values[v]) // perhaps on the other side of the operator
			if !isKept {
				links = append(links, [2]mir.Value{v, twin.Args[i]})
			}
		}
	}
	return links
}

// compare finds the first definition that differs. If the two were not computed equally often, as after
// hoisting or unrolling, they are compared only where it is plain which definitions belong together.
func (p *Pair) compare(v, same mir.Value, expected, actual []definition) *wrongValue {
	if len(actual) == 0 {
		return nil
	}
	def, twin := p.Before.Def(v), p.After.Def(same)
	isFixed := len(actual) == 1 && (def == nil || twin == nil || twin.Op == mir.OpConst || twin.Depth < def.Depth)
	if !isFixed && (isSubsequence(actual, expected) || isSubsequence(expected, actual)) {
		return nil
	}
	for turn, want := range expected {
		if turn >= len(actual) && !isFixed {
			break
		}
		got := actual[min(turn, len(actual)-1)].Const
		if !alike(want.Const, got) {
			return &wrongValue{p, v, turn, want, got}
		}
	}
	return nil
}

func isSubsequence(part, whole []definition) bool {
	for _, d := range whole {
		if len(part) > 0 && alike(part[0].Const, d.Const) {
			part = part[1:]
		}
	}
	return len(part) == 0
}

func alike(a, b mir.Const) bool {
	isNaN := func(c mir.Const) bool { return c.Type == mir.TypeFloat && math.IsNaN(c.Float()) }
	return a == b || isNaN(a) && isNaN(b)
}

func (w *wrongValue) String() string {
	side := w.pair.Before
	def, when := side.Def(w.value), ""
	switch {
	case def != nil && def.Depth > 0:
		when = fmt.Sprintf(" on trip %d", w.turn+1)
	case w.turn > 0:
		when = fmt.Sprintf(" in call %d", w.turn+1)
	}
	return fmt.Sprintf("in %s, %s is %s%s, but %s once optimized", side.Func.Name, side.name(w.value), show(w.expected.Const), when, show(w.actual))
}

func show(c mir.Const) string {
	if !c.Type.Set().Within(mir.Scalars) {
		return "a reference (" + c.Type.String() + ")"
	}
	return fmt.Sprintf("%.60s", c.String())
}

// name quotes a value's definition.
func (s *Side) name(v mir.Value) string {
	if s.Def(v) == nil {
		return fmt.Sprintf("the parameter %%%d", s.Func.ValueID(v))
	}
	return s.quote(s.Def(v))
}

func (s *Side) quote(in *Placed) string { return "`" + s.Func.InstrText(in.Instr) + "`" }

// distance is low for a rewrite that is likely to have made the value wrong: one at the value or
// at what it is computed from; or else one of an instruction with effects, or of a branch.
func (r Rewrite) distance(wrong *wrongValue) int {
	const farthest, unrelated = 4, 10
	_, in := r.subject()
	near := r.Near()
	if wrong != nil && wrong.pair == r.Pair && near != nil && r.Action != Added {
		values := []mir.Value{wrong.value}
		for steps := range farthest {
			if slices.Contains(values, near.Dst) || steps == 0 && r.Action == Bypassed && in.Args[r.operand] == wrong.value {
				return steps
			}
			values = r.Pair.Before.OperandsOf(values)
		}
	}
	switch {
	case r.Action != Added && in.Op.Effects().Has(mir.Changes):
		return unrelated
	case r.Action != Added && in.Op == mir.OpBranch:
		return unrelated + 1
	case r.Action != Added:
		return unrelated + 2
	}
	return unrelated + 3
}

// OperandsOf lists what some values are computed from, up to a bound.
func (s *Side) OperandsOf(values []mir.Value) (operands []mir.Value) {
	const most = 64
	for _, v := range values {
		if s.Def(v) != nil && len(operands) < most {
			operands = append(operands, s.Def(v).Reads()...)
		}
	}
	return operands
}

func (r Rewrite) String() string {
	side, in := r.subject()
	text := side.quote(in)
	switch r.Action {
	case Removed:
		text += " is removed"
	case Added:
		text += " is added"
	case Hoisted:
		text += " is moved out of its loop"
	case Moved:
		text += fmt.Sprintf(" is moved to place %d of b%d", r.After.Index+1, r.Pair.twinBlockID(*r.Before))
	case Replaced, Rewired:
		text += " becomes " + r.Pair.After.quote(r.After)
	case Bypassed:
		text += " reads " + r.Pair.After.name(r.After.Args[r.operand]) + " in place of " + side.name(in.Args[r.operand])
	}
	return "in " + side.Func.Name + ", " + text
}
