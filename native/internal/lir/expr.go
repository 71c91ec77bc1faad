package lir

var smallConsts = func() (consts [65]Expr) {
	for k := range consts {
		consts[k].K = int64(k)
	}
	return consts
}()

// Const returns a constant.
func Const(k int64) *Expr {
	if k >= 0 && k < int64(len(smallConsts)) {
		return &smallConsts[k]
	}
	return &Expr{K: k}
}

// Bool returns the constant 0 or 1.
func Bool(b bool) *Expr {
	if b {
		return Const(1)
	}
	return Const(0)
}

// Is reports whether e is the constant k.
func (e *Expr) Is(k int64) bool { return e.Op == OpConst && e.K == k }

// Simple reports whether e costs nothing to evaluate again.
func (e *Expr) Simple() bool { return e.Op == OpConst || e.Op == OpVar || e.Op == OpData }

// Load returns the word, or with OpLoadByte the byte, at an address.
func Load(op Op, address *Expr) *Expr {
	base, offset := splitAddress(address)
	return &Expr{Op: op, X: base, K: offset}
}

func splitAddress(address *Expr) (base *Expr, offset int64) {
	if address.Op == OpAdd && address.Y.Op == OpConst && address.Y.K >= 0 && address.Y.K < 1<<30 {
		return address.X, address.Y.K
	}
	return address, 0
}

// Select returns then if cond is not 0, and else otherwise. Both are evaluated.
func Select(cond, then, otherwise *Expr) *Expr {
	switch {
	case cond.Is(0):
		return otherwise
	case cond.Op == OpConst || *then == *otherwise:
		return then
	}
	return &Expr{Op: OpSelect, X: cond, Y: then, Z: otherwise}
}

// Expect returns cond, with the hint that it is usually k.
func Expect(cond *Expr, k int64) *Expr {
	if cond.Op == OpConst {
		return cond
	}
	return &Expr{Op: OpLikely, X: cond, K: k}
}

// Not returns 1 if e is 0, and else 0.
func Not(e *Expr) *Expr {
	switch e.Op {
	case OpLikely:
		return Expect(Not(e.X), 1-e.K)
	case OpEq:
		return Binary(OpNe, e.X, e.Y)
	case OpNe:
		return Binary(OpEq, e.X, e.Y)
	case OpLt:
		return Binary(OpLe, e.Y, e.X)
	case OpLe:
		return Binary(OpLt, e.Y, e.X)
	case OpLtUnsigned:
		return Binary(OpLeUnsigned, e.Y, e.X)
	case OpLeUnsigned:
		return Binary(OpLtUnsigned, e.Y, e.X)
	default:
		return Binary(OpEq, e, Const(0))
	}
}

// Binary returns x op y, simplified where constants allow. The folding is what
// strips the type tests from a runtime function inlined on known types.
func Binary(op Op, x, y *Expr) *Expr {
	if x.Op == OpConst && y != nil && y.Op == OpConst {
		folded := foldConsts(op, x.K, y.K)
		if folded != nil {
			return folded
		}
	}
	switch op {
	case OpAdd, OpOr, OpXor:
		if x.Is(0) {
			return y
		}
		fallthrough
	case OpSub, OpShl, OpShr, OpShrUnsigned:
		if y.Is(0) {
			return x
		}
	case OpAnd:
		if x.Is(0) || y.Is(0) || x.Op == OpData && y.Is(1) { // static data is aligned
			return Const(0)
		}
		if x.Is(1) && y.Op.Compares() {
			return y
		}
		if y.Is(1) && x.Op.Compares() {
			return x
		}
	case OpEq, OpNe:
		if op == OpNe && y.Is(0) && x.Op.Compares() {
			return x
		}
		if x.Op == OpSelect && x.Y.Op == OpConst && x.Z.Op == OpConst && y.Op == OpConst && (x.Y.K == y.K) != (x.Z.K == y.K) {
			return testOfChoice(op, x.X, x.Y.K == y.K)
		}
	default:
	}
	return &Expr{Op: op, X: x, Y: y}
}

// testOfChoice compares a choice between two constants with one of them.
func testOfChoice(op Op, cond *Expr, withFirst bool) *Expr {
	if withFirst == (op == OpEq) {
		return Binary(OpNe, cond, Const(0))
	}
	return Binary(OpEq, cond, Const(0))
}

func foldConsts(op Op, x, y int64) *Expr {
	switch op {
	case OpAdd:
		return Const(x + y)
	case OpSub:
		return Const(x - y)
	case OpMul:
		return Const(x * y)
	case OpAnd:
		return Const(x & y)
	case OpOr:
		return Const(x | y)
	case OpXor:
		return Const(x ^ y)
	case OpShl:
		return Const(x << (y & 63))
	case OpShr:
		return Const(x >> (y & 63))
	case OpShrUnsigned:
		return Const(int64(uint64(x) >> (y & 63)))
	case OpLtUnsigned:
		return Bool(uint64(x) < uint64(y))
	case OpLeUnsigned:
		return Bool(uint64(x) <= uint64(y))
	case OpEq:
		return Bool(x == y)
	case OpNe:
		return Bool(x != y)
	case OpLt:
		return Bool(x < y)
	case OpLe:
		return Bool(x <= y)
	default:
		return nil
	}
}

// ReadsMemory reports whether e's value depends on anything but variables.
func (e *Expr) ReadsMemory() bool {
	return e != nil && (e.Op == OpGlobal || e.Op == OpLoad || e.Op == OpLoadByte || e.Op == OpMatches ||
		e.X.ReadsMemory() || e.Y.ReadsMemory() || e.Z.ReadsMemory())
}
