package wasm

import (
	"encoding/binary"

	"github.com/prepcheck/prepcheck/native/internal/lir"
)

func (w *bodyWriter) exprs(list []*lir.Expr, want byte) {
	for _, e := range list {
		w.expr(e, want)
	}
}

// isTruth reports whether e is a comparison, or comparisons joined by and or or.
func isTruth(e *lir.Expr) bool {
	return e.Op.Compares() || e.Op == lir.OpLikely && isTruth(e.X) || (e.Op == lir.OpAnd || e.Op == lir.OpOr) && isTruth(e.X) && isTruth(e.Y)
}

func (w *bodyWriter) naturalType(e *lir.Expr) byte {
	switch {
	case e.Op == lir.OpVar:
		return w.localType(int(e.K))
	case e.Op.GivesFloat():
		return f64
	case isTruth(e):
		return i32
	}
	return i64
}

// condition pushes an i32 that is 0 exactly if e is.
func (w *bodyWriter) condition(e *lir.Expr) {
	if isTruth(e) {
		w.expr(e, i32)
		return
	}
	w.expr(e, i64)
	w.op(opConst, 0, opcodes[lir.OpNe])
}

// expr pushes e as the wanted type: the low half for i32, the same bits for f64.
func (w *bodyWriter) expr(e *lir.Expr, want byte) {
	have := w.exprAs(e, want)
	if have == want {
		return
	}
	switch have {
	case i32:
		w.op(opExtend)
	case f64:
		w.op(opFloatBits)
	}
	switch want {
	case i32:
		w.op(opWrap)
	case f64:
		w.op(opBitsFloat)
	}
}

// exprAs pushes e as the wanted type if that is as easy, and returns the type it pushed.
func (w *bodyWriter) exprAs(e *lir.Expr, want byte) byte {
	switch e.Op {
	case lir.OpConst:
		return w.constant(e.K, want)
	case lir.OpData:
		return w.constant(dataAt+e.K, want)
	case lir.OpVar:
		w.opWith(opLocalGet, int(e.K))
	case lir.OpGlobal:
		w.op(opConst32, 0)
		w.access(opLoad, globalsAt+8*e.K)
	case lir.OpLoadByte:
		w.expr(e.X, i32)
		w.access(opLoadByte, e.K)
	case lir.OpLoad:
		w.expr(e.X, i32)
		if want == f64 {
			w.access(opLoadFloat, e.K)
			return f64
		}
		w.access(opLoad, e.K)
	case lir.OpMatches:
		w.expr(e.X, i32)
		w.op(opVector, vectorLoad, 0, 0)
		w.expr(e.Y, i32)
		w.op(opVector, bytesSplat, opVector, bytesEqual, opVector, bytesMask, opExtend)
	case lir.OpLikely, lir.OpIn:
		return w.exprAs(e.X, want)
	case lir.OpSelect:
		w.expr(e.Y, want)
		w.expr(e.Z, want)
		w.condition(e.X)
		w.op(opSelect)
		return want
	default:
		return w.operation(e)
	}
	return w.naturalType(e)
}

func (w *bodyWriter) constant(k int64, want byte) byte {
	switch want {
	case f64:
		w.out = binary.LittleEndian.AppendUint64(append(w.out, opConstFloat), uint64(k))
	case i32:
		w.out = appendSigned(append(w.out, opConst32), int64(int32(k)))
	default:
		w.out = appendSigned(append(w.out, opConst), k)
	}
	return want
}

func (w *bodyWriter) operation(e *lir.Expr) byte {
	operands, code, result := byte(i64), opcodes[e.Op], w.naturalType(e)
	switch {
	case e.Op.TakesFloats():
		operands = f64
	case e.Op == lir.OpAnd && result == i32:
		operands, code = i32, opAnd32
	case e.Op == lir.OpOr && result == i32:
		operands, code = i32, opOr32
	}
	w.expr(e.X, operands)
	if e.Y != nil {
		w.expr(e.Y, operands)
	}
	w.op(code)
	return result
}
