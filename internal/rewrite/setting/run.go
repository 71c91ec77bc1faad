package setting

import (
	"slices"

	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// moment is a time in a run: a call, and how many loop headers that has passed.
type moment struct{ call, trip int }

// access is the latest load or store that an instruction made at a place.
type access struct {
	by   *item
	key  mir.Const // null for the whole object
	when moment
}

// distance says how far back the earlier of two accesses lies.
type distance uint8

const (
	sameTrip distance = iota
	earlierTrip
	earlierCall
	laterCall // one that this call has made
)

// meeting is a pair of instructions that reached one place, where at least one of them stores.
type meeting struct {
	earlier, later *item
	distance       distance
	// firstRun and lastRun are the runs of the later one at which they met first and last.
	firstRun, lastRun int
}

// tracer follows one run.
type tracer struct {
	*Program
	stack    []moment
	calls    int
	accesses map[interp.Object][]access
}

func (p *Program) run() {
	if p.hasRun {
		return
	}
	p.hasRun = true
	t := &tracer{Program: p, accesses: map[interp.Object][]access{}}
	ended, _ := interp.Run(p.ctx, p.module, interp.Options{Setup: p.setup, Hooks: interp.Hooks{Ran: t.ran}})
	if ended.End == outcome.Trapped && len(ended.Trace) > 0 {
		p.byInstr[ended.Trace[0].Instr].seen.traits |= traps
	}
}

func (t *tracer) ran(instr *mir.Instr, call interp.Call) {
	in := t.byInstr[instr]
	t.advance(in, call)
	in.seen.runs++
	if in.Dst != mir.NoValue {
		in.seen.note(call.Held(in.Dst))
	}
	switch {
	case in.Operator != mir.NoOperator:
		in.noteOperation(call)
	case in.Op == mir.OpFieldGet, in.Op == mir.OpFieldSet, in.Op == mir.OpMethod && len(in.callees) == 0:
		t.noteAccess(in, call)
	}
}

// advance keeps the stack of calls, and their counts of trips. A call is first seen when an instruction of it has run.
func (t *tracer) advance(in *item, call interp.Call) {
	isFirst := in.Node == 0 && in.Index == 0
	if isFirst && len(in.callees) == 0 {
		t.stack = t.stack[:min(len(t.stack), call.Depth-1)]
	}
	for len(t.stack) < call.Depth {
		t.calls++
		t.stack = append(t.stack, moment{call: t.calls})
	}
	t.stack = t.stack[:call.Depth]
	loop := in.side.Forest.Innermost[in.Node]
	if in.Index == 0 && loop != nil && loop.Header == in.Node {
		t.stack[call.Depth-1].trip++
	}
	if isFirst {
		t.noteParameters(in, call)
	}
}

// noteParameters relies on their items lying just before that of their function's first instruction.
func (t *tracer) noteParameters(first *item, call interp.Call) {
	start := slices.IndexFunc(t.items, func(in item) bool { return in.side == first.side })
	for at, param := range first.side.Func.Params {
		seen := &t.items[start+at].seen
		seen.runs++
		seen.note(call.Held(param))
	}
}

var (
	keyed   = []string{"get", "set", "has", "delete"}
	storing = []string{"set", "delete", "push", "pop", "insert", "remove", "clear", "reverse", "sort"}
)

func (in *item) isKeyed() bool {
	return in.Op == mir.OpMethod && len(in.Args) > 1 && slices.Contains(keyed, in.Name)
}

func (in *item) stores() bool {
	return in.Op == mir.OpFieldSet || in.Op == mir.OpMethod && slices.Contains(storing, in.Name)
}

// mostAccesses bounds those that are remembered of one object.
const mostAccesses = 24

func (t *tracer) noteAccess(in *item, call interp.Call) {
	holder, object := call.Held(in.Args[0])
	if !holder.Type.Set().Within(mir.Collections | mir.Boxes) {
		return
	}
	now := access{by: in, when: t.stack[call.Depth-1]}
	switch {
	case in.Op != mir.OpMethod:
		now.key = mir.String(in.Name)
	case in.isKeyed():
		now.key, _ = call.Held(in.Args[1])
	}
	past := t.accesses[object]
	for _, old := range past {
		if (in.stores() || old.by.stores()) && overlap(old.key, now.key) {
			t.meet(meeting{earlier: old.by, later: in, distance: now.when.since(old.when)})
		}
	}
	past = slices.DeleteFunc(past, func(old access) bool { return old.by == in && old.key == now.key })
	t.accesses[object] = append(past[max(0, len(past)-mostAccesses):], now)
}

// overlap allows for a map, which takes an int and its text for one key.
func overlap(a, b mir.Const) bool {
	isSpelling := func(text, n mir.Const) bool {
		return text.Type == mir.TypeString && n.Type == mir.TypeInt && text.Text == n.String()
	}
	return a == b || a.Type == mir.TypeNull || b.Type == mir.TypeNull || isSpelling(a, b) || isSpelling(b, a)
}

func (now moment) since(then moment) distance {
	switch {
	case then.call < now.call:
		return earlierCall
	case then.call > now.call:
		return laterCall
	case then.trip != now.trip:
		return earlierTrip
	}
	return sameTrip
}

func (t *tracer) meet(m meeting) {
	at := slices.IndexFunc(t.meetings, func(old meeting) bool {
		return old.earlier == m.earlier && old.later == m.later && old.distance == m.distance
	})
	if at < 0 {
		m.firstRun = m.later.seen.runs
		at, t.meetings = len(t.meetings), append(t.meetings, m)
	}
	t.meetings[at].lastRun = m.later.seen.runs
}
