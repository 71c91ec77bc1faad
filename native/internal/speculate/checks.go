package speculate

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

// countedLoop is a loop whose number of trips is known on entering it.
type countedLoop struct {
	*cfg.Loop
	ssa.Counter
	*optimizer
	before  int   // the one block that enters the loop, and goes nowhere else
	latches []int // the blocks that go round again
	nodes   []int // the blocks of this loop but not of those inside it, in order
	oneExit bool  // only the header's test leaves the loop
	inner   []*cfg.Loop
}

// countedLoops lists the function's counted loops, outer ones first.
func (o *optimizer) countedLoops() []*countedLoop {
	loops := o.Loops()
	byLoop := map[*cfg.Loop]*countedLoop{}
	var counted []*countedLoop
	for _, loop := range loops.Loops {
		parent := byLoop[loop.Parent]
		if parent != nil {
			parent.inner = append(parent.inner, loop)
		}
		counter, ok := o.CounterOf(loop)
		if !ok || o.Types(counter.Phi.Dst) != mir.Ints || o.Types(counter.Bound) != mir.Ints {
			continue
		}
		c := &countedLoop{Loop: loop, Counter: counter, optimizer: o, before: o.Idom[loop.Header], oneExit: true}
		c.latches = o.Latches(loop)
		if len(c.latches)+1 == len(o.Preds[loop.Header]) && len(o.Succs[c.before]) == 1 && c.fixed(counter.Bound) {
			byLoop[loop], counted = c, append(counted, c)
		}
	}
	for _, node := range o.Order {
		home := loops.Innermost[node]
		c := byLoop[home]
		if c != nil {
			c.nodes = append(c.nodes, node)
		}
		for _, succ := range o.Succs[node] {
			for loop := home; loop != nil && !loops.Contains(loop, succ); loop = loop.Parent {
				c := byLoop[loop]
				if c != nil && node != loop.Header {
					c.oneExit = false
				}
			}
		}
	}
	return counted
}

// fixed reports whether v is defined before the loop. Values made since the analysis all are.
func (c *countedLoop) fixed(v mir.Value) bool {
	return int(v) >= len(c.Defs) || !c.Loops().Contains(c.Loop, int(c.Defs[v].Node))
}

// everyTrip reports whether a block of the body runs on each trip that the header starts.
func (c *countedLoop) everyTrip(node int) bool {
	return c.oneExit && node != c.Header && c.runsOnEveryTrip(node, c.Loop)
}

// hoistChecks checks, before each counted loop, all the indexes that it will
// use; loads before it what it does not change; and reserves room for its pushes.
func (o *optimizer) hoistChecks() {
	loopEffects, ranges := o.loopEffects(), o.Ranges()
	for _, c := range o.countedLoops() {
		h := checkHoister{countedLoop: c, effects: loopEffects[c.Loop], ranges: ranges, b: &mir.Builder{Func: o.Func, Block: &mir.Block{}}}
		for _, node := range c.nodes {
			// The first block of the body runs at least once if there is a trip at all.
			everyTrip := c.everyTrip(node)
			if everyTrip || node == c.Body {
				block := o.Func.Blocks[node]
				block.Instrs = slices.DeleteFunc(block.Instrs, func(in *mir.Instr) bool { return h.hoist(in, everyTrip) })
			}
		}
		ssa.InsertBeforeEnd(o.Func.Blocks[c.before], h.b.Block.Instrs...)
	}
	o.reanalyze()
}

type checkHoister struct {
	*countedLoop
	effects effects
	ranges  typeflow.Ranges
	b       *mir.Builder // at the end of the block before the loop
	trips   mir.Value
}

// hoist reports whether in has left the loop.
func (h *checkHoister) hoist(in *mir.Instr, everyTrip bool) bool {
	allFixed := !slices.ContainsFunc(in.Args, func(v mir.Value) bool { return !h.fixed(v) })
	switch {
	case isChecked(in):
		if !h.checkAhead(in, everyTrip) || in.Op == OpStore || !allFixed || h.effects.written&h.Fact(in.Args[0]).Sites != 0 ||
			!h.Types(in.Dst).Within(mir.Ints|mir.Floats|mir.Arrays) {
			return false
		}
		in.Op, in.Args = OpLoadIf, append(in.Args, h.trips)
	case in.Op == ssa.OpLength || in.Op == OpData:
		if !allFixed || h.effects.resized&h.Fact(in.Args[0]).Sites != 0 {
			return false
		}
	case everyTrip && h.isPlainAccess(in, mir.ArrayPush):
		array := in.Args[0]
		if h.fixed(array) && h.Fact(array).Sites&h.analysis.Shrunk == 0 {
			h.b.Effect(OpReserve, "", array, h.countTrips()).Const.Type, _ = h.Types(in.Args[1]).Only()
		}
		return false
	case !allFixed || !h.isPure(in):
		return false
	}
	h.b.Block.Instrs = append(h.b.Block.Instrs, in)
	h.Defs[in.Dst].Node = int32(h.before)
	return true
}

func (h *checkHoister) countTrips() mir.Value {
	if h.trips == mir.NoValue {
		h.trips = h.tripsAt(h.b)
	}
	return h.trips
}

// walksArray reports whether the counter goes from 0 through each index of the array whose length is its bound.
func (c *countedLoop) walksArray() bool {
	start, isConstant := c.Int(c.Start)
	return isConstant && start == 0 && c.Step == 1 && c.Test == mir.Lt && c.Source(c.Bound).Op == ssa.OpLength
}

func (c *countedLoop) tripsAt(b *mir.Builder) mir.Value {
	if c.walksArray() {
		return c.Bound
	}
	in := c.define(b, OpTrips, anInt, c.Start, c.Bound)
	in.Operator, in.Const = c.Test, mir.Int(c.Step)
	return in.Dst
}

// checkAhead replaces an access's check on each trip by one before the loop.
func (h *checkHoister) checkAhead(in *mir.Instr, everyTrip bool) bool {
	index, length := in.Args[1], in.Args[len(in.Args)-1]
	var first, slope mir.Value
	switch {
	case !h.fixed(length):
		return false
	case h.fixed(index) || everyTrip && h.isLinear(index, 0):
		first, slope = h.line(index)
	case everyTrip && h.goesRound(index):
		first, slope = h.integer(h.b, h.ranges.Of(index).Max), h.integer(h.b, 0)
	default:
		return false
	}
	testedByLoop := index == h.Phi.Dst && length == h.Bound && h.walksArray()
	if !testedByLoop {
		h.b.Effect(OpSpan, "", first, h.arithmetic(h.b, mir.Mul, slope, h.integer(h.b, h.Step)), h.countTrips(), length)
	}
	in.Args = in.Args[:len(in.Args)-1]
	return true
}

// goesRound reports whether an index is the counter modulo a constant, and so may be expected to reach the top of its range.
func (h *checkHoister) goesRound(index mir.Value) bool {
	in := h.Source(index)
	if in.Op != mir.OpBinop || in.Operator != mir.Mod && in.Operator != mir.And || in.Args[0] != h.Phi.Dst {
		return false
	}
	_, isConstant := h.Int(in.Args[1])
	return isConstant && h.Step == 1 && h.ranges.Of(index).Min >= 0 && h.ranges.Of(h.Bound).Min > h.ranges.Of(index).Max
}

// deepestIndex bounds the size of an index's formula.
const deepestIndex = 6

// isLinear reports whether v is first + slope*counter, for two values that are fixed.
func (h *checkHoister) isLinear(v mir.Value, depth int) bool {
	if h.Types(v) != mir.Ints || depth > deepestIndex {
		return false
	}
	if h.fixed(v) || v == h.Phi.Dst {
		return true
	}
	in := h.Source(v)
	return in.Op == mir.OpBinop &&
		(in.Operator == mir.Add || in.Operator == mir.Sub || in.Operator == mir.Mul && slices.ContainsFunc(in.Args, h.fixed)) &&
		h.isLinear(in.Args[0], depth+1) && h.isLinear(in.Args[1], depth+1)
}

// line builds a linear value's first value and its slope. Both wrap as it does.
func (h *checkHoister) line(v mir.Value) (first, slope mir.Value) {
	switch {
	case h.fixed(v):
		return v, h.integer(h.b, 0)
	case v == h.Phi.Dst:
		return h.Start, h.integer(h.b, 1)
	}
	in := h.Source(v)
	x, xSlope := h.line(in.Args[0])
	y, ySlope := h.line(in.Args[1])
	if in.Operator == mir.Mul && h.fixed(in.Args[0]) {
		xSlope = x
	} else if in.Operator == mir.Mul {
		ySlope = y
	}
	return h.arithmetic(h.b, in.Operator, x, y), h.arithmetic(h.b, in.Operator, xSlope, ySlope)
}
