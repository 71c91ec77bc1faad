package prove

import (
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// Making an object is no event, and leaves the heap as it is: the heap is taken to hold every
// object from the start, empty until it is made. So an object that nothing uses may be dropped.
// The optimized side may call a new object by the name of one of the original's, if no other
// has that name on the same run, and both are made anew on the trips of the same loop.

// object is one that the original makes.
type object struct {
	*term.Term
	loop     *cut
	id       int64
	isNeeded bool
	reach    term.Cond
	taken    term.Cond // where the optimized side has an object of this name
}

type objectKind struct {
	types mir.TypeSet
	box   string
	loop  *cut
	id    int64 // of the value, or anyID
}

const anyID = -1

func (x *executor) allocate(t mir.Type, box string) *term.Term {
	id := int64(anyID)
	if x.instr.Dst != mir.NoValue && x.frame.depth == 0 && x.idsSurvive {
		id = x.frame.Func.ValueID(x.instr.Dst)
	}
	isNeeded := x.instr.Dst != mir.NoValue && (x.hasWeak || x.instr.Op != mir.OpNewBox || x.frame.isNeeded(x.instr.Dst))
	if x.leads {
		made := x.Object(t, box, x.facts.Site(x.instr))
		x.objects = append(x.objects, &object{made, x.loop, id, isNeeded, x.path, term.False})
		x.newest[x.instr], x.maker[made] = made, x.instr
		return made
	}
	for _, kind := range [2]objectKind{{t.Set(), box, x.loop, id}, {t.Set(), box, x.loop, anyID}} {
		if kind.id == anyID && !isNeeded {
			break
		}
		for _, o := range x.byKind[kind] {
			x.Spend(1)
			if x.And(x.path, o.taken) == term.False && x.And(x.path, o.reach) != term.False {
				x.change(&o.taken, x.Or(o.taken, x.path))
				return o.Term
			}
		}
	}
	return x.Object(t, box, term.AnySite)
}

// indexObjects lists the original's objects by kind.
func (a *attempt) indexObjects() {
	a.byKind = map[objectKind][]*object{}
	for _, o := range a.objects {
		byID, inOrder := objectKind{o.Types, o.Const.Text, o.loop, o.id}, objectKind{o.Types, o.Const.Text, o.loop, anyID}
		if o.id != anyID {
			a.byKind[byID] = append(a.byKind[byID], o)
		}
		if o.isNeeded {
			a.byKind[inOrder] = append(a.byKind[inOrder], o)
		}
	}
}
