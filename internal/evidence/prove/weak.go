package prove

import (
	"fmt"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// A weak reference can tell how long a value lives. The prover takes one for a box with
// a name of its own, and does not work out what is alive. In its place, whatever changes
// that or could show it is an event, so both sides keep the same objects in the same values.

// weakBox is a name that no box has.
const weakBox = "\xffweak"

// usesWeak reports whether a module makes weak references, or expects to be given one.
func usesWeak(m *mir.Module) bool {
	for _, f := range m.Functions {
		for _, in := range f.Instrs() {
			testsType := in.Op == mir.OpTypeCheck || in.Op == mir.OpTypeCast
			if in.Op == mir.OpWeakNew || in.Op == mir.OpWeakLoad || testsType && mir.Target(in.Name) == mir.Weaks {
				return true
			}
		}
	}
	return false
}

// watched reports whether v may be a weak reference, or lead to one or to its target.
func (x *executor) watched(v *term.Term) bool {
	return x.hasWeak && v.Types.Has(mir.References) && x.facts.Watched(v.Sites)
}

// holder numbers the values that events name, in the order that they come up, so that their ids do not matter.
func (x *executor) holder(v mir.Value) int {
	if x.frame.holders == nil {
		x.frame.holders = map[mir.Value]int{}
	}
	if x.frame.holders[v] == 0 {
		x.frame.holders[v] = len(x.frame.holders) + 1
	}
	return x.frame.holders[v]
}

// hold is told of each value that gets defined.
func (x *executor) hold(v mir.Value) {
	if x.hasWeak && x.watched(x.frame.values[v]) {
		x.guard, x.ok = term.True, term.True
		x.effect(fmt.Sprint(holding, x.holder(v)), x.frame.values[v])
	}
}

func (x *executor) release(in *mir.Instr) {
	if !x.hasWeak || in.Op != mir.OpNop || in.Name != mir.ReleaseStrong {
		return
	}
	label := "release"
	for _, v := range in.Args {
		label += fmt.Sprint(" ", x.holder(v))
	}
	x.effect(label)
}

// observe is an event whose result depends on what is alive.
func (x *executor) observe(label string, gives mir.TypeSet, args ...*term.Term) *term.Term {
	return x.happen(&event{label: label, args: args, heap: x.heap, gives: gives})
}
