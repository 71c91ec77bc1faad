package native

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/native/internal/rt"
	"github.com/prepcheck/prepcheck/native/internal/speculate"
)

// speculative lowers an operation of package speculate. Its result's type is always known.
func (l *lowerer) speculative(in *mir.Instr) operand {
	args := make([]*lir.Expr, len(in.Args))
	for i, v := range in.Args {
		args[i] = l.values[v].bits
	}
	result := lir.Const(0)
	switch in.Op {
	case ssa.OpAssume:
		truth := l.truth(in.Args[0], false)
		if in.Const.Bits == 0 {
			truth = lir.Not(truth)
		}
		l.need("Assume", truth)
	case ssa.OpLength:
		result = l.runtime("ArrayLength", args...)[0]
	case speculate.OpData:
		result = l.runtime("ArrayData", args...)[0]
	case speculate.OpLoad:
		result = lir.Load(lir.OpLoad, l.accessed(in, args[2:]))
	case speculate.OpStore:
		l.Store(lir.Store, l.accessed(in, args[3:]), args[2])
	case speculate.OpLoadIf:
		result = l.NewVar(l.f.Types(in.Dst) == mir.Floats)
		l.Set(result, lir.Select(lir.Bool(l.f.Types(in.Dst) == mir.Arrays), emptyArray, lir.Const(0)))
		l.If(lir.Binary(lir.OpLt, lir.Const(0), args[2]), func() {
			l.Set(result, lir.Load(lir.OpLoad, element(args[0], args[1])))
		}, nil)
	case speculate.OpTrips:
		low, high, step := args[0], args[1], in.Const.Bits
		if step < 0 {
			low, high, step = high, low, -step
		}
		result = l.runtime("Trips", low, high, lir.Bool(in.Operator == mir.Le || in.Operator == mir.Ge), lir.Const(step))[0]
	case speculate.OpSpan:
		l.runtime("Span", args...)
	case speculate.OpDenseStates:
		result = l.runtime("DenseStates", args...)[0]
	case speculate.OpDenseValues:
		result = l.runtime("DenseValues", args...)[0]
	case speculate.OpDenseStore:
		l.runtime("StoreDense", args[0], args[3], args[4], args[1], l.values[in.Args[2]].tag, args[2])
	case speculate.OpDenseHas:
		result = l.runtime("DenseHas", args...)[0]
	case speculate.OpDenseLoad:
		result = l.runtime("DenseLoad", args...)[0]
	case speculate.OpReserve:
		l.runtime("Reserve", args[0], args[1], tagOf(in.Const.Type))
	case speculate.OpPop:
		result = l.runtime("SurePop", args...)[0]
	case speculate.OpDelete:
		l.runtime("MapDelete", args[0], l.values[in.Args[1]].tag, args[1])
	case ssa.OpIsBox:
		result = lir.Binary(lir.OpEq, l.runtime("BoxKind", args...)[0], l.number(in.Name))
	case ssa.OpStringLength:
		result = l.runtime("StringLength", args...)[0]
	case speculate.OpText:
		result = l.runtime("TextOf", l.values[in.Args[0]].tag, args[0])[0]
	case speculate.OpSubstring:
		result = l.runtime("Substring", args...)[0]
	case speculate.OpShortSubstring:
		result = l.runtime("ShortSubstring", args...)[0]
	case speculate.OpCutStart:
		result = l.runtime("CutStart", args...)[0]
	case speculate.OpCutCount:
		result = l.runtime("CutCount", args...)[0]
	case speculate.OpJoin:
		result = l.join(args[0], slices.Collect(slices.Chunk(args[1:], 3)))
	default:
		return l.unsupported(in.Op.String() + " in native code")
	}
	return operand{null.tag, result}
}

// join builds a string of that length from parts: in a word if it is short, and else in memory.
func (l *lowerer) join(length *lir.Expr, parts [][]*lir.Expr) *lir.Expr {
	length = l.Save(length)
	joined := l.NewVar(false)
	inWord := func() {
		l.Set(joined, lir.Const(0))
		for _, part := range slices.Backward(parts) {
			bytes := l.runtime("ShortPart", part...)[0]
			later := lir.Binary(lir.OpShl, joined, lir.Binary(lir.OpShl, part[2], lir.Const(3)))
			l.Set(joined, lir.Binary(lir.OpOr, later, bytes))
		}
		l.Set(joined, l.runtime("ShortOf", joined, length)[0])
	}
	inMemory := func() {
		started := l.runtime("StartJoin", append([]*lir.Expr{length}, parts[0]...)...)
		l.Set(joined, started[0])
		next := l.Save(started[1])
		for _, part := range parts[1:] {
			l.runtime("PutPart", append([]*lir.Expr{next}, part...)...)
			l.Set(next, lir.Binary(lir.OpAdd, next, part[2]))
		}
	}
	l.If(lir.Binary(lir.OpLe, length, lir.Const(rt.ShortString)), inWord, inMemory)
	return joined
}
