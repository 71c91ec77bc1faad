package prove

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
)

// A loop is proved by induction on its trips. It is cut at its entries: what it carries from
// trip to trip becomes variables, one trip is executed, and both sides must enter it together,
// go round together, and carry the same values. So they also end alike, or both never do.

// The labels of a loop's events.
const (
	enterLoop = "enter a loop"
	nextTrip  = "go round a loop"
)

// cut is a loop of the original, as its last execution found it.
type cut struct {
	*loop
	shape *shape
	// These hold what the loop carries: on entering it, during a trip, and for the next.
	entry, during, next edge
}

func (x *executor) runLoop(l *loop) {
	entry := x.arrive(l)
	if entry.path == term.False {
		return
	}
	switch {
	case x.trips > 0:
		x.unroll(l, entry)
	case x.leads:
		x.findInvariants(l, entry)
	default:
		x.pairLoop(l, entry)
	}
}

// arrive merges the edges into a loop's entries. The values are those of its phis, and then the number of the entry.
func (x *executor) arrive(l *loop) edge {
	fr := x.frame
	var edges []edge
	values := make([]*term.Term, 0, len(l.phis)+1)
	for i, node := range l.entries {
		e := x.take(node)
		if e.path == term.False {
			values = append(values, slices.Repeat([]*term.Term{x.Int(0)}, len(fr.phis[node]))...)
			continue
		}
		values = append(values, e.values...)
		edges = append(edges, edge{e.state, []*term.Term{x.Int(int64(i))}})
	}
	// The phis of the entries that are not taken are never read, so any value does for them.
	merged := x.merge(edges)
	merged.values = append(values, merged.values...)
	return merged
}

// trip executes a loop's body once, and returns the way to the next trip.
func (x *executor) trip(l *loop, start edge) edge {
	fr := x.frame
	if fr.starts == nil {
		fr.starts = map[int]*edge{}
	}
	values, entry, rest := start.values, start.values[len(l.phis)], start.path
	for i, node := range l.entries {
		path := rest
		if i < len(l.entries)-1 {
			path = x.And(rest, x.Brief(x.Less(entry, x.Int(int64(i+1)))))
			rest = x.And(rest, path.Not())
		}
		fr.starts[node] = &edge{state{path, start.heap}, values}
		values = values[len(fr.phis[node]):]
	}
	x.walk(l.body)
	return x.arrive(l)
}

// mark is a point of the execution to come back to.
type mark struct {
	events, objects, undo, closed int
	traps                         [2]int
	exits                         []int
}

func (x *executor) mark(l *loop) mark {
	m := mark{len(x.events), len(x.objects), len(x.undo), x.closed, [2]int{len(x.traps[0]), len(x.traps[1])}, nil}
	x.Spend(len(l.exits))
	for _, node := range l.exits {
		m.exits = append(m.exits, len(x.frame.incoming[node]))
	}
	return m
}

// rewind forgets a trip that was made on wrong assumptions.
func (x *executor) rewind(l *loop, m mark) {
	for _, c := range slices.Backward(x.undo[m.undo:]) {
		*c.of = c.was
	}
	x.events, x.objects, x.undo, x.closed = x.events[:m.events], x.objects[:m.objects], x.undo[:m.undo], m.closed
	x.traps = [2][]narrowing{x.traps[0][:m.traps[0]], x.traps[1][:m.traps[1]]}
	for i, node := range l.exits {
		x.frame.incoming[node] = x.frame.incoming[node][:m.exits[i]]
	}
}

// loopEvent prepares an event at a loop's entry.
func (x *executor) loopEvent(l *loop, label string, at edge, c *cut) *event {
	x.state, x.guard, x.ok = at.state, term.True, term.True
	x.instr = x.frame.Func.Blocks[l.entries[0]].Terminator()
	return &event{label: label, heap: at.heap, loop: c, place: x.here(), reach: at.path}
}
