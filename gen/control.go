package gen

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// join is a block that several paths lead to, with what each path had in the variables.
type join struct {
	block    *mir.Block
	numVars  int
	preds    []mir.Label
	arrivals []mir.Value // numVars for each predecessor
}

func (f *function) newJoin() *join { return &join{block: f.Func.NewBlock(), numVars: len(f.vars)} }

// arrive notes that the current block is about to go to j, and returns the label to go to.
func (f *function) arrive(j *join) mir.Label {
	j.preds = append(j.preds, f.Block.Label)
	j.arrivals = slices.Grow(j.arrivals, 2*j.numVars)
	for _, v := range f.vars[:j.numVars] {
		j.arrivals = append(j.arrivals, v.value)
	}
	return j.block.Label
}

// enter goes on in j, with a phi for each variable that differs between its paths.
func (f *function) enter(j *join) {
	f.Block, f.vars = j.block, f.vars[:j.numVars]
	for at := range f.vars {
		v := &f.vars[at]
		v.value = j.arrivals[at]
		// The compiler also leaves phis with one input, and phis whose inputs are all the same.
		needsPhi := v.kind >= intArray && f.chance(f.carryRate/4)
		for pred := range j.preds {
			needsPhi = needsPhi || j.arrivals[pred*j.numVars+at] != v.value
		}
		if needsPhi {
			phi := f.Phi()
			for pred, label := range j.preds {
				phi.AddIncoming(j.arrivals[pred*j.numVars+at], label)
			}
			v.value = phi.Dst
		}
	}
}

// fork ends the block with a branch. Now and then it negates the condition and exchanges the targets.
func (f *function) fork(cond mir.Value, then, otherwise mir.Label) {
	if f.has(Bits) && f.chance(8) {
		cond, then, otherwise = f.Apply(mir.Not, cond), otherwise, then
	}
	f.Branch(cond, then, otherwise)
}

// branch builds an if, with an else unless otherwise is nil.
func (f *function) branch(cond mir.Value, then, otherwise func()) {
	end, before := f.newJoin(), slices.Clone(f.vars)
	side := func(block *mir.Block, build func()) {
		f.Block = block
		copy(f.vars, before)
		f.scoped(build)
		f.Jump(f.arrive(end))
	}
	if otherwise == nil && f.chance(50) {
		otherwise = func() {}
	}
	thenBlock := f.Func.NewBlock()
	if otherwise == nil {
		f.fork(cond, thenBlock.Label, f.arrive(end))
		side(thenBlock, then)
	} else {
		elseBlock := f.Func.NewBlock()
		f.fork(cond, thenBlock.Label, elseBlock.Label)
		side(thenBlock, then)
		side(elseBlock, otherwise)
	}
	f.enter(end)
}

// perhaps runs build at once, or under a condition.
func (f *function) perhaps(build func()) {
	switch f.Intn(5) {
	case 3:
		f.branch(f.condition(), build, nil)
	case 4:
		f.branch(f.known(true), build, nil)
	default:
		build()
	}
}

// sometimes is perhaps, or a loop; so build must assign no variable.
func (f *function) sometimes(build func()) {
	if f.chance(15) && f.canLoop() {
		f.repeat(shape{trips: f.trips(2), plain: true}, func(mir.Value) { build() })
		return
	}
	f.perhaps(build)
}

// leaveIf builds a path that does not come back: leave must end its block.
func (f *function) leaveIf(cond mir.Value, leave func()) {
	away, onward, before := f.Func.NewBlock(), f.Func.NewBlock(), slices.Clone(f.vars)
	f.fork(cond, away.Label, onward.Label)
	f.Block = away
	leave()
	f.Block, f.vars = onward, before
}

func (f *function) ifStatement() {
	var otherwise func()
	if f.chance(50) {
		otherwise = func() { f.statements(1) }
	}
	f.branch(f.condition(), func() { f.statements(1) }, otherwise)
}

// shortCircuit builds a && b or a || b as the compiler does: a phi of conditions, and a branch on it.
func (f *function) shortCircuit() {
	first := f.condition()
	at := f.declare(aScalar, f.Const(mir.Bool(f.chance(50))))
	f.branch(first, func() { f.vars[at].value = f.condition() }, nil)
	cond := f.vars[at].value
	f.vars = f.vars[:at]
	if f.chance(50) { // threading a jump through this block would skip it
		f.Print(f.intLeaf())
	}
	f.branch(cond, func() { f.observeInt(f.intLeaf()) }, nil)
	if f.chance(30) {
		f.Print(cond)
	}
}

// boolLogic joins conditions with & and |, as the compiler does in loops. The rules for ints do not hold of the result.
func (f *function) boolLogic() {
	a, op := f.Apply(f.comparison(), f.intLeaf(), f.intLeaf()), oneOf(f, mir.And, mir.Or)
	b := oneOf(f, a, f.hidden(mir.Bool(f.chance(50))), f.with(f.comparison(), f.intLeaf(), 1))
	joined := f.Apply(op, a, b)
	f.reveal(joined)
	f.branch(f.Apply(oneOf(f, mir.And, mir.Or), joined, f.known(f.chance(50))), func() { f.Print(a) }, nil)
}

// sameTest compares two values again where a branch has compared them, as if that settled every comparison.
func (f *function) sameTest() {
	a := f.intLeaf()
	b := f.with(mir.Add, a, oneOf[int64](f, 0, 0, 0, 1, -1))
	if f.chance(25) {
		n := f.smallInt()
		a, b = f.hidden(mir.Int(n+f.between(-1, 1))), f.Int(n)
	}
	again := func() {
		for range 2 {
			left, right := a, b
			if f.chance(20) {
				left, right = b, a
			} else if f.chance(20) {
				right = f.with(mir.Add, b, f.between(-1, 1))
			}
			cond := f.Apply(f.comparison(), left, right)
			if f.chance(70) {
				f.Print(cond)
			} else {
				f.branch(cond, func() { f.Print(a) }, nil)
			}
		}
	}
	f.branch(f.Apply(f.comparison(), a, b), again, again)
	if f.chance(30) {
		again()
	}
}

// severalLatches builds a loop that some trips leave early for the next, having changed less than the others.
func (f *function) severalLatches() {
	f.repeat(shape{trips: max(f.trips(4), 2)}, func(mir.Value) {
		f.leaveIf(f.condition(), f.loops[len(f.loops)-1].next)
		f.vars[sum].value = f.Apply(mir.Add, f.vars[sum].value, f.changing())
		f.statement()
	})
}

// jumpStatement breaks out of, or continues, an enclosing loop; or returns early.
func (f *function) jumpStatement() {
	target := f.loops[max(f.Intn(len(f.loops)), f.Intn(len(f.loops)), f.Intn(len(f.loops)))]
	counter := f.vars[target.counter]
	late := func() mir.Value { return f.with(mir.Eq, f.use(counter.value), target.last) }
	switch choice := f.Intn(5); {
	case choice < 2 && target.exit != nil:
		f.leaveIf(late(), func() {
			if f.chance(50) {
				f.observeInt(f.intLeaf())
			}
			f.Jump(f.arrive(target.exit))
		})
	case choice < 4 && target.next != nil:
		f.leaveIf(oneOf(f, late, f.condition)(), func() {
			if f.chance(50) { // so the latches bring different sums
				f.vars[sum].value = f.Apply(mir.Add, f.vars[sum].value, f.changing())
			}
			target.next()
		})
	case f.isMain:
		f.leaveIf(f.known(false), func() { f.Ret(f.intLeaf()) })
	default:
		f.leaveIf(late(), func() { f.Ret(f.Apply(mir.Xor, f.vars[sum].value, f.intLeaf())) })
	}
}
