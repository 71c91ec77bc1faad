package speculate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// Unroll-and-jam runs several trips of an outer loop side by side, in lanes,
// through one copy of its inner loops. Where an inner loop walks down a column,
// each cache line that it fetches then serves every lane. The original loop
// stays, for the trips that are left over.
//
// The loop's last block, its tail, runs for one lane after another. So it may
// do what has to be in order: push, print, or carry a value to the next trip.
const (
	lanes      = 8
	largestJam = 150
	mostJams   = 16
)

// jam is an outer loop that is being considered.
type jam struct {
	*countedLoop
	blocks  []*mir.Block // the header first
	tail    *mir.Block
	varying map[mir.Value]bool // the values that differ from lane to lane
}

func (o *optimizer) jamLoops() {
	var jams []*jam
	for _, c := range o.countedLoops() {
		j := c.planJam()
		if j != nil && len(jams) < mostJams {
			jams = append(jams, j)
		}
	}
	for _, j := range jams {
		j.apply()
	}
	o.reanalyze()
}

// planJam considers only a loop whose inner loops are innermost, so no two plans overlap.
func (c *countedLoop) planJam() *jam {
	if !c.oneExit || c.Step != 1 || c.Test != mir.Lt || len(c.inner) == 0 || len(c.latches) != 1 || len(c.Succs[c.latches[0]]) != 1 ||
		len(c.Func.Blocks[c.Header].Instrs) != len(phisOf(c.Func.Blocks[c.Header]))+2 || c.Loops().Innermost[c.latches[0]] != c.Loop {
		return nil // besides its phis, the header may hold only the test and the branch
	}
	j := &jam{countedLoop: c, tail: c.Func.Blocks[c.latches[0]], varying: map[mir.Value]bool{c.Phi.Dst: true}}
	size := 0
	for work, seen := []int{c.Header}, map[int]bool{c.Header: true, c.Exit: true}; len(work) > 0; work = work[1:] {
		block := c.Func.Blocks[work[0]]
		size += len(block.Instrs)
		if size > largestJam || c.Loops().Depth(work[0]) > c.Depth+1 {
			return nil
		}
		j.blocks = append(j.blocks, block)
		for _, succ := range c.Succs[work[0]] {
			if !seen[succ] {
				seen[succ], work = true, append(work, succ)
			}
		}
	}
	j.findVarying()
	if !j.inLockstep() || !j.independent() || !j.walksColumn() {
		return nil
	}
	return j
}

func phisOf(block *mir.Block) []*mir.Instr {
	return slices.DeleteFunc(slices.Clone(block.Instrs), func(in *mir.Instr) bool { return in.Op != mir.OpPhi })
}

// body yields what runs in lockstep: all but the header and the tail, whose phis count.
func (j *jam) body(yield func(*mir.Block, *mir.Instr) bool) {
	for _, block := range j.blocks[1:] {
		for _, in := range block.Instrs {
			if (block != j.tail || in.Op == mir.OpPhi) && !yield(block, in) {
				return
			}
		}
	}
}

func (j *jam) varies(in *mir.Instr) bool {
	return slices.ContainsFunc(in.Args, func(v mir.Value) bool { return j.varying[v] })
}

func (j *jam) findVarying() {
	for before := 0; before != len(j.varying); {
		before = len(j.varying)
		for _, in := range j.body {
			if in.Dst != mir.NoValue && j.varies(in) {
				j.varying[in.Dst] = true
			}
		}
	}
}

// inLockstep reports whether all lanes take the same branches, and do nothing but compute, load and store.
func (j *jam) inLockstep() bool {
	fromHeader := func(v mir.Value) bool { return v != j.Phi.Dst && int(j.Defs[v].Node) == j.Header }
	isTest := func(v mir.Value) bool { return fromHeader(v) && j.Source(v).Op != mir.OpPhi }
	for _, in := range slices.Concat(j.tail.Instrs, phisOf(j.blocks[0])) {
		if slices.ContainsFunc(in.Args, isTest) {
			return false
		}
	}
	for _, in := range j.body {
		switch {
		case slices.ContainsFunc(in.Args, fromHeader), in.Op == mir.OpBranch && j.varies(in):
			return false
		case touchesArray(in), in.Op == OpTrips, in.Op == OpSpan, in.Op == mir.OpPhi, in.Op == mir.OpJump, in.Op == mir.OpBranch:
		case !j.Repeatable(in) || j.Types(in.Dst).Has(mir.Strings):
			return false
		}
	}
	return true
}

// independent reports whether no lane touches in lockstep what another changes. In
// lockstep, every access to an array that is stored to has the same index, the lane's own.
func (j *jam) independent() bool {
	var tail effects
	for _, in := range j.tail.Instrs {
		tail = tail.or(j.effectsOf(in))
	}
	for _, access := range j.body {
		if !touchesArray(access) {
			continue
		}
		if j.sites(access)&tail.resized != 0 || touchesElement(access) && j.sites(access)&tail.written != 0 {
			return false
		}
		if access.Op == OpStore && !j.storesItsOwn(access) {
			return false
		}
	}
	return true
}

func (j *jam) storesItsOwn(store *mir.Instr) bool {
	for _, other := range j.body {
		if touchesElement(other) && j.sites(other)&j.sites(store) != 0 && other.Args[1] != store.Args[1] {
			return false
		}
	}
	// The tail would see the later lanes' stores, so it may only compute.
	onlyComputes := !slices.ContainsFunc(j.tail.Instrs, func(in *mir.Instr) bool { return in.Op != mir.OpPhi && in.Op != mir.OpJump && !j.isPure(in) })
	return onlyComputes && j.countsAlong(store.Args[1], j.fixed)
}

func (j *jam) sites(access *mir.Instr) typeflow.Sites { return j.Fact(access.Args[0]).Sites }

// countsAlong reports whether index is the counter, or the counter plus a value that passes the test.
func (j *jam) countsAlong(index mir.Value, test func(mir.Value) bool) bool {
	in, counter := j.Source(index), j.Phi.Dst
	return index == counter || in.Op == mir.OpBinop && in.Operator == mir.Add &&
		(in.Args[0] == counter && test(in.Args[1]) || in.Args[1] == counter && test(in.Args[0]))
}

func (j *jam) isShared(v mir.Value) bool { return !j.varying[v] }

// walksColumn reports whether the lanes would load neighbouring elements in an inner loop.
func (j *jam) walksColumn() bool {
	for block, in := range j.body {
		if in.Op == OpLoad && j.Loops().Depth(j.Node(block.Label)) > j.Depth && j.isShared(in.Args[0]) && j.countsAlong(in.Args[1], j.isShared) {
			return true
		}
	}
	return false
}

// apply puts the jammed copy before the loop.
func (j *jam) apply() {
	before, original := j.Func.Blocks[j.before], j.blocks[0]
	copied := ssa.CopyBlocks(j.Func, j.blocks, map[mir.Value]mir.Value{})
	inLanes := map[mir.Value][]mir.Value{}
	adjacent := map[mir.Value]bool{} // the values that go up by one from lane to lane
	for _, block := range j.blocks {
		for _, in := range block.Instrs {
			if in.Dst == mir.NoValue {
				continue
			}
			values := []mir.Value{copied.Value(in.Dst)}
			for j.varying[in.Dst] && len(values) < lanes {
				values = append(values, j.Func.NewValue())
			}
			for _, v := range values {
				j.Learn(v, j.Fact(in.Dst))
			}
			if len(values) > 1 {
				inLanes[values[0]] = values
				adjacent[values[0]] = j.countsAlong(in.Dst, j.isShared)
			}
		}
	}
	header, tail := copied.Blocks[original.Label], copied.Blocks[j.tail.Label]
	inOrder := slices.DeleteFunc(slices.Clone(tail.Instrs), func(in *mir.Instr) bool { return in.Op == mir.OpPhi })
	tail.Instrs = phisOf(tail)
	for _, block := range j.blocks[1:] {
		spreadOverLanes(copied.Blocks[block.Label], inLanes, adjacent)
	}
	j.repeatTail(tail, inOrder, phisOf(header), inLanes)

	b := &mir.Builder{Func: j.Func, Block: &mir.Block{}}
	j.tripsAt(b) // for its assumption that the counter cannot wrap
	bound := j.arithmetic(b, mir.Sub, j.Bound, j.integer(b, lanes-1))
	ssa.InsertBeforeEnd(before, b.Block.Instrs...)
	before.Terminator().Labels[0] = header.Label

	counter := copied.Value(j.Phi.Dst)
	b.Block, header.Instrs = header, phisOf(header)
	for lane, v := range inLanes[counter][1:] {
		step := j.integer(b, int64(lane+1))
		sum := b.Effect(mir.OpBinop, "", counter, step)
		sum.Operator, sum.Dst = mir.Add, v
	}
	test := j.define(b, mir.OpCompare, typeflow.Fact{Types: mir.Bools}, counter, bound)
	test.Operator = mir.Lt
	b.Branch(test.Dst, copied.Blocks[j.Func.Blocks[j.Body].Label].Label, original.Label)
	for _, phi := range phisOf(original) {
		at := slices.Index(phi.Labels, before.Label)
		phi.Args[at], phi.Labels[at] = copied.Value(phi.Dst), header.Label
	}
}

// repeatTail appends the tail's instructions once for each lane. The header's
// phis pass from each lane to the next, and from the last back to the header.
func (j *jam) repeatTail(tail *mir.Block, instrs, phis []*mir.Instr, inLanes map[mir.Value][]mir.Value) {
	carried := map[mir.Value]mir.Value{}
	for lane := range lanes {
		values := maps.Clone(carried)
		for v, spread := range inLanes {
			values[v] = spread[lane]
		}
		for _, in := range instrs[:len(instrs)-1] {
			clone := in.Clone()
			for i, arg := range in.Args {
				clone.Args[i] = cmp.Or(values[arg], arg)
			}
			if in.Dst != mir.NoValue {
				clone.Dst = j.Func.NewValue()
				values[in.Dst] = clone.Dst
				j.Learn(clone.Dst, j.Fact(in.Dst))
			}
			tail.Instrs = append(tail.Instrs, clone)
		}
		for _, phi := range phis {
			next := phi.Incoming(tail.Label)
			carried[phi.Dst] = cmp.Or(values[next], next)
		}
	}
	for _, phi := range phis {
		phi.Args[slices.Index(phi.Labels, tail.Label)] = carried[phi.Dst]
	}
	tail.Instrs = append(tail.Instrs, instrs[len(instrs)-1])
}

// spreadOverLanes repeats each instruction that has a varying operand, once for each further lane.
// The last lane comes second, so that adjacent elements of one array need only the checks at both ends.
func spreadOverLanes(block *mir.Block, inLanes map[mir.Value][]mir.Value, adjacent map[mir.Value]bool) {
	instrs := block.Instrs
	block.Instrs = nil
	for _, in := range instrs {
		block.Instrs = append(block.Instrs, in)
		if !slices.ContainsFunc(in.Args, func(v mir.Value) bool { return inLanes[v] != nil }) {
			continue
		}
		endsSuffice := isChecked(in) && adjacent[in.Args[1]] && inLanes[in.Args[len(in.Args)-1]] == nil
		for lane := lanes - 1; lane > 0; lane-- {
			clone := in.Clone()
			if in.Dst != mir.NoValue {
				clone.Dst = inLanes[in.Dst][lane]
			}
			for i, arg := range in.Args {
				values := inLanes[arg]
				if values != nil {
					clone.Args[i] = values[lane]
				}
			}
			if endsSuffice && lane < lanes-1 {
				clone.Args = clone.Args[:len(clone.Args)-1]
			}
			block.Instrs = append(block.Instrs, clone)
		}
	}
}
