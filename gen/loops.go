package gen

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// loop is a loop whose body is being built.
type loop struct {
	counter int    // its variable
	last    int64  // the counter's value on the last trip
	exit    *join  // nil if the body may not break
	next    func() // ends the block by going on to the next trip; nil if the body may not
}

// header is a block that a loop comes back to, with a phi for each variable that the loop carries.
type header struct {
	block *mir.Block
	phis  []*mir.Instr // by variable; nil for one that is not carried
}

// carried chooses the variables that a loop may change: sum, the given ones, and some others.
func (f *function) carried(needed ...int) []bool {
	carries := make([]bool, len(f.vars))
	for at, v := range f.vars {
		rate := 40
		if v.kind >= intArray {
			rate = f.carryRate
		}
		carries[at] = slices.Contains(needed, at) || !f.quiet && (at == sum || !v.frozen && f.chance(rate))
	}
	return carries
}

func (f *function) newHeader(carries []bool) *header {
	h := &header{f.Func.NewBlock(), make([]*mir.Instr, len(carries))}
	from := f.Block
	f.Block = h.block
	for at, carried := range carries {
		if carried {
			h.phis[at] = f.Phi()
		}
	}
	f.Block = from
	return h
}

// feed gives the header's phis their inputs from the current block, and returns the label to go to.
func (f *function) feed(h *header) mir.Label {
	for at, phi := range h.phis {
		if phi == nil {
			continue
		}
		v := f.vars[at].value
		readsOther := v != phi.Dst && slices.ContainsFunc(h.phis, func(other *mir.Instr) bool { return other != nil && other.Dst == v })
		if readsOther && !f.has(PhiSwap) || !readsOther && f.chance(f.copyRate/2) {
			v = f.Copy(v)
		}
		phi.AddIncoming(v, f.Block.Label)
	}
	return h.block.Label
}

func (f *function) enterHeader(h *header) {
	f.Block = h.block
	for at, phi := range h.phis {
		f.vars[at].frozen = phi == nil || f.vars[at].limit > 0
		if phi != nil {
			f.vars[at].value = phi.Dst
		}
	}
}

// inLoop runs build with the loop open, and then lets the variables be assigned as before.
func (f *function) inLoop(l *loop, trips int64, build func()) {
	outer, weight := slices.Clone(f.vars[:l.counter]), f.weight
	f.loops, f.weight = append(f.loops, l), f.weight*max(trips, 1)
	build()
	f.loops, f.weight = f.loops[:len(f.loops)-1], weight
	if f.quiet && len(f.loops) == f.quietFrom && f.chance(70) || !f.quiet && f.chance(15) {
		f.Print(f.vars[l.counter].value) // the counter outlives the loop
	}
	f.vars = f.vars[:l.counter]
	for at := range outer {
		f.vars[at].frozen = outer[at].frozen
	}
}

// shape is how a counted loop is written.
type shape struct {
	trips int64
	// bound, if set, builds in the header the value that an upward counter must stay below.
	bound func() mir.Value
	// plain asks for the textbook form: up from 0 by 1, tested at the top, never left early.
	plain bool
	// atBottom asks for the test to come after the body, which then starts in the header.
	atBottom bool
	// carry lists variables that the body must be able to assign.
	carry []int
}

// trips chooses how often a loop runs, within what the enclosing loops have left.
func (f *function) trips(most int64) int64 {
	return max(1, min(oneOf[int64](f, 2, 3, 3, 4, 2, 5, 1, 7, 9, 17), most, f.maxWeight/f.weight))
}

// repeat builds a counted loop around body, which gets the counter.
func (f *function) repeat(s shape, body func(i mir.Value)) {
	start, step := int64(0), int64(1)
	free := !s.plain && s.bound == nil
	if free && f.chance(30) {
		start, step = f.between(0, 2), oneOf[int64](f, 1, 1, 2, 3)
	}
	limit := start + max(s.trips-1, 0)*step + 1
	if free && f.chance(25) {
		start, step = limit-1, -step
	}
	testsAtTop := !free || s.trips == 0 || !s.atBottom && f.chance(80)
	test := f.loopTest(s, start+s.trips*step, step)

	l := &loop{counter: f.declare(anInt, f.Int(start)), last: start + (s.trips-1)*step}
	f.vars[l.counter].limit = limit
	h, exit := f.newHeader(f.carried(append(s.carry, l.counter)...)), f.newJoin()
	f.Jump(f.feed(h))
	next := func() {
		counter := &f.vars[l.counter].value
		if step < 0 && f.chance(70) {
			*counter = f.with(mir.Sub, f.use(*counter), -step)
		} else {
			*counter = f.with(mir.Add, f.use(*counter), step)
		}
		if testsAtTop {
			f.Jump(f.feed(h))
			return
		}
		cond, holds := test(*counter)
		f.forkOn(cond, holds, f.feed(h), f.arrive(exit))
	}
	if !s.plain {
		l.exit, l.next = exit, next
	}
	f.inLoop(l, s.trips, func() {
		f.enterHeader(h)
		if testsAtTop {
			cond, holds := test(f.vars[l.counter].value)
			first := f.Func.NewBlock()
			f.forkOn(cond, holds, first.Label, f.arrive(exit))
			f.Block = first
		}
		f.recopyCollections()
		f.scoped(func() { body(f.vars[l.counter].value) })
		next()
		f.enter(exit)
	})
	f.recopyCollections()
}

func (f *function) forkOn(cond mir.Value, holds bool, then, otherwise mir.Label) {
	if !holds {
		then, otherwise = otherwise, then
	}
	f.Branch(cond, then, otherwise)
}

var orEqual = map[mir.Operator]mir.Operator{mir.Lt: mir.Le, mir.Gt: mir.Ge}

// loopTest returns a builder of the loop's test, which says whether the loop goes on when the test holds or fails.
func (f *function) loopTest(s shape, end, step int64) func(counter mir.Value) (mir.Value, bool) {
	op, bound := mir.Lt, s.bound
	if step < 0 {
		op = mir.Gt
	}
	if bound == nil {
		switch form := f.Intn(8); {
		case s.plain:
		case form == 6:
			op = mir.Ne
		case form == 7 || form == 5:
			op, end = orEqual[op], end-step
		case s.trips == 0 && form > 0: // the counter starts well past its bound
			end -= 2 * step
		case form > 1 && step*step > 1: // the last step goes past the bound
			end -= step / max(step, -step)
		}
		bound = func() mir.Value { return f.Int(end) }
		if f.chance(50) {
			outside := f.Int(end)
			switch f.Intn(4) {
			case 2:
				outside = f.opaque(outside, f.Int(f.smallInt()))
			case 3:
				outside = f.with(mir.Sub, f.Int(end+3), 3)
			}
			bound = func() mir.Value { return f.use(outside) }
		}
	}
	form := f.Intn(10)
	return func(counter mir.Value) (mir.Value, bool) {
		counter, limit := f.use(counter), bound()
		switch form {
		case 8:
			return f.Apply([...]mir.Operator{mir.Lt: mir.Gt, mir.Le: mir.Ge, mir.Gt: mir.Lt, mir.Ge: mir.Le, mir.Ne: mir.Ne}[op], limit, counter), true
		case 9:
			return f.Apply([...]mir.Operator{mir.Lt: mir.Ge, mir.Le: mir.Gt, mir.Gt: mir.Le, mir.Ge: mir.Lt, mir.Ne: mir.Eq}[op], counter, limit), false
		}
		return f.Apply(op, counter, limit), true
	}
}

// recopyCollections copies the collections that the loop carries, which with
// their phis makes the cycles that simple type analyses cannot get through.
func (f *function) recopyCollections() {
	for at := range f.vars {
		v := &f.vars[at]
		if v.kind >= intArray && !v.frozen && f.chance(f.carryRate/2) {
			v.value = f.Copy(v.value)
		}
	}
}

func (f *function) canLoop() bool {
	return len(f.loops) < f.options.Depth && 2*f.weight <= f.maxWeight && !f.full()
}
