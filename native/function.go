package native

import (
	"cmp"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
)

// operand is a MIR value in the low-level IR. Its tag is a constant where its type is proven.
type operand struct{ tag, bits *lir.Expr }

var null = operand{tagOf(mir.TypeNull), lir.Const(0)}

func intOperand(bits *lir.Expr) operand { return operand{tagOf(mir.TypeInt), bits} }

func boolOperand(bits *lir.Expr) operand { return operand{tagOf(mir.TypeBool), bits} }

func pair(results []*lir.Expr) operand { return operand{results[0], results[1]} }

func (o operand) is(t mir.Type) *lir.Expr { return lir.Binary(lir.OpEq, o.tag, tagOf(t)) }

func (o operand) isAmong(types mir.TypeSet) *lir.Expr {
	t, single := types.Only()
	if single {
		return o.is(t)
	}
	return lir.Binary(lir.OpNe, lir.Binary(lir.OpAnd, lir.Binary(lir.OpShl, lir.Const(1), o.tag), lir.Const(int64(types))), lir.Const(0))
}

// either builds a choice between two results.
func (l *lowerer) either(cond *lir.Expr, then, otherwise func() operand) operand {
	switch {
	case cond.Is(0):
		return otherwise()
	case cond.Op == lir.OpConst:
		return then()
	}
	result := operand{l.NewVar(false), l.NewVar(false)}
	l.If(cond, func() { l.assign(result, then()) }, func() { l.assign(result, otherwise()) })
	return result
}

// lowerer lowers one function.
type lowerer struct {
	*program
	*lir.Builder
	f      *typeflow.Function
	ranges typeflow.Ranges
	// original is the function of the job's module that f stands for, if it traces.
	original *mir.Function

	values []operand
	// nesting is above 0 for a value whose expression goes straight into its one
	// use, later in the same block; it is then the depth of that expression.
	nesting []int8
	phis    [][]*mir.Instr // of each block

	node int // the block that is being lowered

	depth    *lir.Expr // of this call
	frame    *lir.Expr // the address of its roots, or nil if it needs none
	pushes   pushes    // which stand in for a frame
	numRoots int64
	roots    []int64 // the number of each value's root, in a module with weak references
	// scratch is the address of the values of a huge function, or nil.
	scratch      *lir.Expr
	scratchBytes *lir.Expr
}

func (p *program) lowerFunction(f *typeflow.Function, original *mir.Function) {
	b, params := lir.NewBuilder(p.funcs[f])
	l := &lowerer{program: p, Builder: b, f: f, original: original, values: make([]operand, f.Func.NumValues())}
	if p.tier != Quick {
		l.ranges = f.Ranges()
	}
	if p.hasWeak {
		l.roots = make([]int64, f.Func.NumValues())
	}
	params = l.receiveArguments(params)
	if p.countsDepth {
		l.depth = params[0]
		l.If(lir.Binary(lir.OpLt, lir.Const(p.deepest()), l.depth), func() { l.runtime("TrapDepth") }, nil)
	}
	l.enterCall()
	frameBytes := &lir.Expr{Op: lir.OpConst}
	if p.tier == Frugal || p.tier != Fast && isHuge(f.Func) {
		l.lowerHuge(frameBytes)
	} else {
		l.survey()
		if p.collects[f] {
			l.pushes = l.planPushes()
		}
		if p.collects[f] && l.pushes == nil {
			l.frame = l.Call(runtimeFunc("EnterFrame"), frameBytes)[0]
		}
		l.rootParams()
		l.spend(1)
		l.lowerBlocks()
	}
	frameBytes.K = 8 * l.numRoots
	p.frameBytes[f] = frameBytes.K + cmp.Or(l.scratchBytes, lir.Const(0)).K
	b.Finish()
}

// receive takes a value of these types from the front of words.
func receive(types mir.TypeSet, words []*lir.Expr) (operand, []*lir.Expr) {
	tag, known := knownTag(types)
	if known {
		return operand{tag, words[0]}, words[1:]
	}
	return pair(words), words[2:]
}

// send appends a value to words, for a receiver that knows it has these types.
func send(words []*lir.Expr, types mir.TypeSet, o operand) []*lir.Expr {
	if wordsFor(types) == 2 {
		words = append(words, o.tag)
	}
	return append(words, o.bits)
}

// survey gives each phi its variables, and finds the values that need none.
func (l *lowerer) survey() {
	uses := ssa.UseCounts(l.f.Func)
	l.nesting, l.phis = make([]int8, len(uses)), make([][]*mir.Instr, len(l.f.Func.Blocks))
	for node, in := range l.f.Reached() {
		if in.Op == mir.OpPhi {
			l.phis[node], l.values[in.Dst] = append(l.phis[node], in), l.variables(l.f.Types(in.Dst))
			continue
		}
		for _, arg := range in.Reads() {
			if uses[arg] == 1 && int(l.f.Defs[arg].Node) == node && in.Op != mir.OpCopy {
				l.nesting[arg] = 1
			}
		}
	}
}

func (l *lowerer) variables(types mir.TypeSet) operand {
	tag, known := knownTag(types)
	if !known {
		tag = l.variable(false)
	}
	return operand{tag, l.variable(types == mir.Floats)}
}

func (l *lowerer) variable(float bool) *lir.Expr {
	if l.scratch == nil {
		return l.NewVar(float)
	}
	l.scratchBytes.K += 8
	return &lir.Expr{Op: lir.OpLoad, X: l.scratch, K: l.scratchBytes.K - 8}
}

// deepestNesting keeps expressions small.
const deepestNesting = 6

// define makes result the value of in.
func (l *lowerer) define(in *mir.Instr, result operand) {
	if in.Dst == mir.NoValue {
		return
	}
	types := l.f.Types(in.Dst)
	tag, known := knownTag(types)
	if known {
		result.tag = tag
	} else if !l.lasts(result.tag) {
		saved := l.variable(false)
		l.Set(saved, result.tag)
		result.tag = saved
	}
	nesting := l.nesting[in.Dst]
	for _, arg := range in.Reads() {
		nesting = max(nesting, l.nesting[in.Dst]*(l.nesting[arg]+1))
	}
	if l.lasts(result.bits) {
		nesting = 0
	} else if nesting == 0 || l.scratch != nil || nesting > deepestNesting || types.Has(heapTypes) || result.bits.ReadsMemory() {
		saved := l.variable(types == mir.Floats)
		l.Set(saved, result.bits)
		result.bits, nesting = saved, 0
	}
	l.values[in.Dst], l.nesting[in.Dst] = result, nesting
	passesOn := in.Op == mir.OpCopy || in.Op == mir.OpSelect || in.Op == mir.OpTypeCast
	if in.Op != mir.OpConst && (!passesOn || l.hasWeak) {
		l.root(in.Dst)
	}
}

// lasts reports whether e can stand for a value, as it is, for the rest of the function.
func (l *lowerer) lasts(e *lir.Expr) bool {
	if l.scratch != nil {
		return e.Op == lir.OpConst || e.Op == lir.OpData || e.Op == lir.OpLoad && e.X == l.scratch
	}
	return e.Simple()
}

const heapTypes = mir.Strings | mir.References | mir.Weaks

// root keeps v alive through collections, until it is next defined. A copy needs no root, as its source has one.
func (l *lowerer) root(v mir.Value) {
	if l.hasWeak {
		l.hold(v)
	} else if l.frame != nil && l.f.Types(v).Has(heapTypes) {
		l.numRoots++
		l.runtime("Root", l.rootAt(l.numRoots), l.values[v].tag, l.values[v].bits)
	}
}

// rootAt is the address of the root with that number, from 1.
func (l *lowerer) rootAt(number int64) *lir.Expr {
	return lir.Binary(lir.OpAdd, l.frame, lir.Const(8*(number-1)))
}

func (l *lowerer) spend(steps int) {
	if l.countsSteps {
		l.runtime("Spend", lir.Const(int64(steps)))
	}
}

func runtimeFunc(name string) *lir.Func {
	library, _ := Runtime()
	return library.Func(name)
}

// runtime calls a function of the runtime, or inlines it.
func (l *lowerer) runtime(name string, args ...*lir.Expr) []*lir.Expr {
	f := runtimeFunc(name)
	if f.Inline && (l.tier != Quick && l.scratch == nil || f.IsFormula()) {
		return l.Inline(f, args...)
	}
	return l.Call(f, args...)
}

func (l *lowerer) unsupported(name string) operand {
	l.runtime("Unsupported", l.Data.text(name))
	return null
}

// need traps, through the runtime function of that name, unless cond holds.
func (l *lowerer) need(name string, cond *lir.Expr) {
	if !cond.Is(1) {
		l.runtime(name, cond)
	}
}

// lowerInstrs lowers a piece of a block but for its terminator, which it returns if the piece has it.
func (l *lowerer) lowerInstrs(p piece) *mir.Instr {
	l.node = p.node
	for _, phi := range l.phis[p.node] {
		if p.from == 0 {
			l.root(phi.Dst)
		}
	}
	for i, in := range l.f.Func.Blocks[p.node].Instrs[p.from:p.to] {
		l.at(p.node, p.from+i)
		l.cover(l.f.Func.Blocks[p.node].Instrs, p.from+i)
		if in.Op.IsTerminator() {
			l.collectBefore(in)
			return in
		}
		if in.Op == mir.OpPhi {
			continue
		}
		l.keeping(l.pushes[in], func() { l.define(in, l.instr(in)) })
		if l.frame != nil && l.leavesGarbage(l.f, in) {
			l.runtime("Safepoint")
		}
	}
	return nil
}

// passPhis gives the phis of the block to their inputs from the block from, all at once.
func (l *lowerer) passPhis(from, to int) {
	var targets, sources []*lir.Expr
	for _, phi := range l.phis[to] {
		target, source := l.values[phi.Dst], l.values[phi.Incoming(l.f.Func.Blocks[from].Label)]
		types := l.f.Types(phi.Dst)
		targets, sources = send(targets, types, target), send(sources, types, source)
	}
	// A block's phis have consecutive variables, so a source that is one of them is easy to tell.
	for i, source := range sources {
		if source.Op == targets[0].Op && source.K >= targets[0].K && source.K < targets[i].K {
			sources[i] = l.Save(source)
		}
	}
	for i, target := range targets {
		l.Set(target, sources[i])
	}
}

func (l *lowerer) returnedBy(ret *mir.Instr) operand {
	if len(ret.Args) == 0 {
		return null
	}
	return l.values[ret.Args[0]]
}

func (l *lowerer) ret(in *mir.Instr) {
	if l.frame != nil {
		l.runtime("LeaveFrame", l.frame)
	}
	l.leaveCall()
	l.Return(send(nil, l.f.Result.Types, l.returnedBy(in))...)
}
