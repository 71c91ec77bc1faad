package prove

import (
	"github.com/prepcheck/prepcheck/internal/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// Making an object is no event, and leaves the heap as it is: the heap is taken to hold every
// object from the start, empty until it is made. So an object that nothing uses may be dropped.
// The optimized side may call a new object by the name of one of the original's, if no other
// has that name on the same run, and both are made anew on the trips of the same loop.

// object is one that the original makes.
type object struct {
	*term.Term
	loop  *cut
	id    int64
	reach term.Cond
	taken term.Cond // where the optimized side has an object of this name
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
	if x.leads {
		made := x.Object(t, box, x.facts.Site(x.instr))
		x.objects = append(x.objects, &object{made, x.loop, id, x.path, term.False})
		x.newest[x.instr], x.maker[made] = made, x.instr
		return made
	}
	for _, kind := range [2]objectKind{{t.Set(), box, x.loop, id}, {t.Set(), box, x.loop, anyID}} {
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

// indexObjects lists the original's objects by kind, with those first that some event or store has.
func (a *attempt) indexObjects() {
	a.byKind = map[objectKind][]*object{}
	if len(a.objects) == 0 {
		return
	}
	used := a.termsInEvents()
	for _, wanted := range [2]bool{true, false} {
		for _, o := range a.objects {
			if used[o.Term] != wanted {
				continue
			}
			kind := objectKind{o.Types, o.Const.Text, o.loop, anyID}
			a.byKind[kind] = append(a.byKind[kind], o)
			if o.id != anyID {
				kind.id = o.id
				a.byKind[kind] = append(a.byKind[kind], o)
			}
		}
	}
}

func (a *attempt) termsInEvents() map[*term.Term]bool {
	seen := map[*term.Term]bool{}
	var visit func(terms []*term.Term)
	visit = func(terms []*term.Term) {
		for _, t := range terms {
			if t != nil && !seen[t] {
				seen[t] = true
				visit(t.Args)
			}
		}
	}
	for _, e := range a.events {
		visit(e.args)
		visit(e.heap[:])
		if e.loop != nil {
			visit(e.loop.entry.values)
			visit(e.loop.next.values)
		}
	}
	return seen
}
