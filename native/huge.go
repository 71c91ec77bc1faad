package native

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
)

// Compilers take more than linear time over a very large function, and Cranelift
// refuses one in the end. So a huge function keeps its values in memory, inlines
// nothing, and is cut into parts of about partSize instructions. Each part runs
// its pieces of blocks by number, until one leads to another part.
const (
	hugeSize = 4000
	// A call is worth several instructions, as the runtime's code for it is inlined.
	callWeight, hugeWeight = 5, 6000
	patience               = 5 // how many times as large a function a patient engine takes
	partSize               = 300
	returned               = -1 // the number of the next piece, once the function has returned
)

func isHugeModule(m *mir.Module) bool {
	return slices.ContainsFunc(m.Functions, isHuge)
}

func isHuge(f *mir.Function) bool { return exceeds(f, 1) }

// isVastModule reports whether a module is too large even for a patient engine.
func isVastModule(m *mir.Module) bool {
	return slices.ContainsFunc(m.Functions, func(f *mir.Function) bool { return exceeds(f, patience) })
}

// exceeds reports whether f is over that many times the size at which it is huge.
func exceeds(f *mir.Function, times int) bool {
	size, calls := 0, 0
	for _, in := range f.Instrs() {
		size++
		if in.Op.IsCall() {
			calls++
		}
	}
	return size > times*hugeSize || size+(callWeight-1)*calls > times*hugeWeight
}

// piece is some of a block's instructions.
type piece struct {
	node     int
	from, to int
}

// lowerHuge builds the function as a loop that calls its parts.
func (l *lowerer) lowerHuge(frameBytes *lir.Expr) {
	whole, params := l.Builder, slices.Clone(l.values)
	l.scratchBytes = &lir.Expr{Op: lir.OpConst, K: 8}
	shared := []*lir.Expr{l.Call(runtimeFunc("EnterScratch"), l.scratchBytes)[0], lir.Const(0), lir.Const(0)}
	if l.collects[l.f] {
		shared[1] = l.Call(runtimeFunc("EnterFrame"), frameBytes)[0]
	}
	if l.countsDepth {
		shared[2] = l.depth
	}
	// Every part has these as its first parameters, so a value's place reads the same in each.
	l.scratch, l.depth = &lir.Expr{Op: lir.OpVar}, &lir.Expr{Op: lir.OpVar, K: 2}
	if l.collects[l.f] {
		l.frame = &lir.Expr{Op: lir.OpVar, K: 1}
	}
	inWhole := func(e *lir.Expr) *lir.Expr {
		if e.Op != lir.OpLoad {
			return e
		}
		return &lir.Expr{Op: lir.OpLoad, X: shared[0], K: e.K}
	}
	for _, param := range l.f.Func.Params {
		l.values[param] = l.variables(l.f.Types(param))
		l.assign(operand{inWhole(l.values[param].tag), inWhole(l.values[param].bits)}, params[param])
	}
	if l.hasWeak {
		l.holdParamsIn(shared[1], params)
	}
	result := l.variables(l.f.Result.Types)
	l.survey()
	parts, firsts := l.lowerParts(result)

	l.Builder = whole
	next, again := l.NewVar(false), l.NewLabel()
	l.Set(next, lir.Const(0))
	l.Loop(again, func() {
		l.search(next, firsts, 0, func(part int) { l.Set(next, l.Call(parts[part], append(shared[:3:3], next)...)[0]) })
		l.If(lir.Binary(lir.OpNe, next, lir.Const(returned)), func() { l.Jump(again) }, nil)
	})
	l.runtime("LeaveFrame", shared[0])
	l.leaveCall()
	l.Return(send(nil, l.f.Result.Types, operand{inWhole(result.tag), inWhole(result.bits)})...)
}

// holdParamsIn holds the parameters from outside the parts, where they and the frame have other places.
func (l *lowerer) holdParamsIn(frame *lir.Expr, values []operand) {
	partsFrame, partsValues := l.frame, l.values
	l.frame, l.values = frame, values
	l.rootParams()
	l.frame, l.values = partsFrame, partsValues
}

func (l *lowerer) assign(target, source operand) {
	if target.tag.Op != lir.OpConst {
		l.Set(target.tag, source.tag)
	}
	l.Set(target.bits, source.bits)
}

// search builds the case for the last of the ascending firsts that is not above n.
func (l *lowerer) search(n *lir.Expr, firsts []int, offset int, build func(int)) {
	half := len(firsts) / 2
	if half == 0 {
		build(offset)
	} else {
		l.If(lir.Binary(lir.OpLt, n, lir.Const(int64(firsts[half]))),
			func() { l.search(n, firsts[:half], offset, build) }, func() { l.search(n, firsts[half:], offset+half, build) })
	}
}

// lowerParts returns the parts, and the number of each one's first piece.
func (l *lowerer) lowerParts(result operand) (parts []*lir.Func, firsts []int) {
	var pieces []piece
	starts := make([]int, len(l.f.Func.Blocks)) // the number of each block's first piece
	size := partSize
	for _, node := range l.f.Order {
		starts[node] = len(pieces)
		for from, n := 0, len(l.f.Func.Blocks[node].Instrs); from < n; from += partSize {
			if size >= partSize {
				size, firsts = 0, append(firsts, len(pieces))
			}
			pieces, size = append(pieces, piece{node, from, min(from+partSize, n)}), size+min(partSize, n-from)
		}
	}
	for i, first := range firsts {
		var numbers []int
		for number := first; number < len(pieces) && (i+1 == len(firsts) || number < firsts[i+1]); number++ {
			numbers = append(numbers, number)
		}
		b, params := lir.NewBuilder(l.newFunc(4, 1))
		l.Builder, parts = b, append(parts, b.Func)
		next, again := params[3], l.NewLabel()
		l.Loop(again, func() {
			l.spend(1)
			l.search(next, numbers, first, func(number int) { l.lowerPiece(pieces[number], number, next, starts, result) })
			inPart := lir.Binary(lir.OpLtUnsigned, lir.Binary(lir.OpSub, next, lir.Const(int64(first))), lir.Const(int64(len(numbers))))
			l.If(inPart, func() { l.Jump(again) }, nil)
		})
		l.Return(next)
		b.Finish()
	}
	return parts, firsts
}

// lowerPiece lowers a piece, which then sets next to the number of the piece to run after it.
func (l *lowerer) lowerPiece(p piece, number int, next *lir.Expr, starts []int, result operand) {
	goTo := func(side int) func() {
		return func() {
			succ := l.f.Succs[p.node][min(side, len(l.f.Succs[p.node])-1)]
			l.passPhis(p.node, succ)
			l.Set(next, lir.Const(int64(starts[succ])))
		}
	}
	switch end := l.lowerInstrs(p); {
	case end == nil:
		l.Set(next, lir.Const(int64(number+1)))
	case end.Op == mir.OpRet:
		l.assign(result, l.returnedBy(end))
		l.Set(next, lir.Const(returned))
	case end.Op == mir.OpJump:
		goTo(0)()
	default:
		l.If(l.truth(end.Args[0], false), goTo(0), goTo(1))
	}
}
