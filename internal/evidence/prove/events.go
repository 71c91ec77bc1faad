package prove

import (
	"fmt"
	"strings"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// event is something that both sides must do, in the same order: a print, a call, a return,
// or the start of a loop's trip. A run that has no next event has trapped.
type event struct {
	label string
	args  []*term.Term
	// heap is set if the event can see the heap, and changes if it can also write to it.
	heap    term.Heap
	changes bool
	loop    *cut
	// gives is set if the event's result is not that of its instruction.
	gives mir.TypeSet
	// isAnswered is set if a check makes up the event's result.
	isAnswered bool
	// isCall is set if the event may run the module's functions.
	isCall bool

	place  place
	reach  term.Cond
	open   term.Cond // the part of reach that the optimized side has not matched yet
	result *term.Term
	after  term.Heap
}

// The labels of the events that are looked for.
const (
	returning       = "return"
	exiting         = "exit"
	holding         = "hold " // and the number of the value
	readEnvironment = "read the environment"
)

// place is an instruction, for messages.
type place struct {
	function *mir.Function
	instr    *mir.Instr
}

func (p place) String() string { return "`" + p.function.InstrText(p.instr) + "`" }

func (x *executor) here() place { return place{x.frame.Func, x.instr} }

// action says what the code does at an event.
func (e *event) action() string {
	switch {
	case e.label == enterLoop:
		return fmt.Sprint("enter the loop at ", e.place)
	case e.label == nextTrip:
		return fmt.Sprint("go round the loop at ", e.place)
	case strings.HasPrefix(e.label, holding):
		return fmt.Sprintf("keep a value alive at %s, which a weak reference can tell", e.place)
	}
	return fmt.Sprint("reach ", e.place)
}

// contrast explains that the sides have unlike events at the same point of a run.
func contrast(original, optimized *event) string {
	if original.action() == optimized.action() && original.place.instr.Op.IsCall() {
		return fmt.Sprint(optimized.place, " may lead to other code than in the original")
	}
	return fmt.Sprintf("the original may %s, where the optimized code would %s", original.action(), optimized.action())
}

// piece is the part of an event of the optimized side that is one event of the original.
type piece struct {
	where term.Cond
	*event
}

// happen records an event, or matches it, and returns what it gives.
func (x *executor) happen(e *event) *term.Term {
	e.place, e.reach = x.here(), x.And(x.path, x.Brief(x.And(x.guard, x.ok)))
	if x.leads {
		x.record(e)
		return e.result
	}
	result := x.Null()
	pieces := x.match(e)
	for i, p := range pieces {
		where := term.True
		if i > 0 {
			where = x.Within(p.where, e.reach)
		}
		result = x.Choose(where, p.result, result)
		if e.changes {
			x.heap = x.chooseHeap(where, p.after, x.heap)
		}
	}
	return result
}

// effect is an event that gives nothing, and neither sees nor changes the heap.
func (x *executor) effect(label string, args ...*term.Term) *term.Term {
	x.happen(&event{label: label, args: args})
	return x.Null()
}

// anything is an event that may do whatever it likes with the heap.
func (x *executor) anything(label string, args []*term.Term) *term.Term {
	return x.happen(&event{label: label, args: args, heap: x.heap, changes: true})
}

// enterCallee is anything, for a call of the module's own functions.
func (x *executor) enterCallee(label string, args []*term.Term) *term.Term {
	return x.happen(&event{label: label, args: args, heap: x.heap, changes: true, isCall: true})
}

func (x *executor) record(e *event) {
	fact := x.facts.Of(x.frame.Func, x.instr.Dst)
	if e.gives != 0 {
		fact.Types = e.gives
	}
	e.open, e.result = e.reach, x.Variable(fact.Types, fact.Sites, term.AnyInt)
	if e.changes {
		for region, memory := range x.heap {
			x.heap[region] = x.Havoc(term.Region(region), memory, term.AnySite)
			x.writes.sites[region] = term.AnySite
		}
	}
	e.after = x.heap
	x.events = append(x.events, e)
}

// match takes, on each run that reaches e, the original's first event that is not taken yet.
// Both sides meet their events in the order of their paths, so this keeps the order.
func (x *executor) match(e *event) []piece {
	var pieces []piece
	rest := e.reach
	for _, other := range x.openEvents() {
		if rest == term.False {
			break
		}
		x.Spend(1)
		both := x.And(rest, other.open)
		if both == term.False {
			continue
		}
		if !x.agree(both, e, other) {
			x.close(other)
			continue
		}
		pieces = append(pieces, piece{both, other})
		rest = x.And(rest, other.open.Not())
		x.change(&other.open, x.And(other.open, both.Not()))
		x.close(other)
		if x.never(rest) {
			rest = term.False
		}
	}
	if rest != term.False && x.isSilent(x.after, e) {
		return append(pieces, x.afterTrap(rest, e))
	}
	if !x.proves(rest) {
		x.fail("the original may trap at %s, where the optimized code goes on to %s", x.culprit(x.traps[0], rest), e.place)
	}
	// From here on the original's path serves, as its terms will be met again.
	if len(pieces) == 1 && pieces[0].open == term.False && e.reach == x.path && x.never(x.And(pieces[0].reach, e.reach.Not())) {
		x.path = pieces[0].reach
	}
	return pieces
}

func (x *executor) openEvents() []*event {
	for x.closed < len(x.events) && x.events[x.closed].open == term.False {
		x.closed++
	}
	return x.events[x.closed:]
}

// close spares later matches an event that nothing is left of.
func (x *executor) close(e *event) {
	if e.open != term.False && x.never(e.open) {
		x.change(&e.open, term.False)
	}
}

// agree reports whether two events are the same where both happen. If they are not, it fails unless that is nowhere.
func (x *executor) agree(both term.Cond, e, other *event) bool {
	comparable := e.label == other.label && len(e.args) == len(other.args) && (e.loop == nil || e.loop == other.loop)
	if both != e.reach && x.Impossible(both) {
		return false
	}
	if !comparable {
		if !x.proves(both) {
			x.fail("%s", contrast(other, e))
		}
		return false
	}
	for i, arg := range e.args {
		if !x.provesEqual(both, arg, other.args[i]) {
			x.doubt("%s may get another value than %s in the original", e.place, other.place)
		}
	}
	for region, memory := range e.heap {
		if memory != nil && !x.provesEqual(both, memory, other.heap[region]) {
			x.doubt("at %s, %s may differ from the original's", e.place, regionNames[region])
		}
	}
	return true
}

var regionNames = [term.NumRegions]string{
	term.Items: "an array's elements", term.Lengths: "an array's length",
	term.Entries: "a map's values", term.Present: "a map's keys", term.Sizes: "a map's size",
	term.Fields: "a box's fields",
}

// checkAllMatched fails if the original has an event where the optimized side has trapped.
func (x *executor) checkAllMatched() {
	for _, e := range x.openEvents() {
		if e.open == term.False || x.isSilent(x.before, e) {
			continue
		}
		if !x.proves(e.open) {
			x.doubt("the optimized code may trap at %s, where the original goes on to %s", x.culprit(x.traps[1], e.open), e.place)
		}
	}
}

// change sets a condition so that it can be undone.
func (x *executor) change(c *term.Cond, to term.Cond) {
	x.undo = append(x.undo, change{c, *c})
	*c = to
}

type change struct {
	of  *term.Cond
	was term.Cond
}
