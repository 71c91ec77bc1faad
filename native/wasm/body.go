package wasm

import (
	"errors"
	"slices"

	"github.com/prepcheck/prepcheck/native/internal/lir"
)

// The instructions that no table below holds.
const (
	opUnreachable = 0x00
	opBlock       = 0x02
	opLoop        = 0x03
	opIf          = 0x04
	opElse        = 0x05
	opEnd         = 0x0b
	opBr          = 0x0c
	opBrIf        = 0x0d
	opReturn      = 0x0f
	opCall        = 0x10
	opSelect      = 0x1b
	opLocalGet    = 0x20
	opLocalSet    = 0x21
	opLoad        = 0x29
	opLoadFloat   = 0x2b
	opLoadByte    = 0x31
	opStore       = 0x37
	opStoreFloat  = 0x39
	opStoreByte   = 0x3c
	opConst32     = 0x41
	opConst       = 0x42
	opConstFloat  = 0x44
	opAnd32       = 0x71
	opOr32        = 0x72
	opWrap        = 0xa7
	opExtend      = 0xad
	opFloatBits   = 0xbd
	opBitsFloat   = 0xbf
	opVector      = 0xfd
	noResult      = 0x40
)

// The instructions that follow opVector.
const (
	vectorLoad  = 0x00
	vectorStore = 0x0b
	bytesSplat  = 0x0f
	bytesEqual  = 0x23
	bytesMask   = 0x64
)

var opcodes = [...]byte{
	lir.OpAdd: 0x7c, lir.OpSub: 0x7d, lir.OpMul: 0x7e, lir.OpDiv: 0x7f, lir.OpDivUnsigned: 0x80,
	lir.OpMod: 0x81, lir.OpModUnsigned: 0x82, lir.OpAnd: 0x83, lir.OpOr: 0x84, lir.OpXor: 0x85,
	lir.OpShl: 0x86, lir.OpShr: 0x87, lir.OpShrUnsigned: 0x88,
	lir.OpEq: 0x51, lir.OpNe: 0x52, lir.OpLt: 0x53, lir.OpLtUnsigned: 0x54, lir.OpLe: 0x57, lir.OpLeUnsigned: 0x58,
	lir.OpFloatEq: 0x61, lir.OpFloatLt: 0x63, lir.OpFloatLe: 0x65,
	lir.OpFloatAdd: 0xa0, lir.OpFloatSub: 0xa1, lir.OpFloatMul: 0xa2, lir.OpFloatDiv: 0xa3,
	lir.OpTrailingZeros: 0x7a, lir.OpToFloat: 0xb9, lir.OpToInt: 0xb0,
}

// builtins holds the host functions that are instructions. They take their arguments as i32.
var builtins = map[string][]byte{
	"copyBytes":   {0xfc, 10, 0, 0},
	"copyChunk":   {opVector, vectorLoad, 0, 0, opVector, vectorStore, 0, 0},
	"fillBytes":   {0xfc, 11, 0},
	"memoryStart": {opConst32, memoryStartAt, opLoad, 3, 0},
	"memoryEnd":   {0x3f, 0, opExtend, opConst, 16, 0x86},
	"growMemory":  {0x40, 0, opConst32, 0x7f, 0x47, opExtend},
	"hostAbort":   {opUnreachable},
}

// What Wasmtime accepts of one function.
const (
	mostLocals    = 50000
	mostParams    = 1000
	mostBodyBytes = 7_654_321
)

var errTooLarge = errors.New("a function is past WebAssembly's limits (50,000 live values, 1,000 parameters, 7 MB of code); try --engine cc")

// bodyWriter encodes the bodies of functions.
type bodyWriter struct {
	indexes map[*lir.Func]int
	out     []byte
	// hints says, for numHints branches of the function, which way they usually go.
	hints    []byte
	numHints int

	floats      []bool // of each variable
	depth       int
	labelDepths []int
}

func (w *bodyWriter) op(codes ...byte) { w.out = append(w.out, codes...) }

func (w *bodyWriter) opWith(code byte, n int) { w.out = appendCount(append(w.out, code), n) }

func (w *bodyWriter) function(f *lir.Func) error {
	w.floats, w.hints, w.numHints = f.Floats, w.hints[:0], 0
	w.labelDepths = slices.Grow(w.labelDepths[:0], f.NumLabels)[:f.NumLabels]
	w.out = appendCount(w.out[:0], len(w.floats)-f.NumParams)
	for local := f.NumParams; local < len(w.floats); local++ {
		w.op(1, w.localType(local))
	}
	w.stmts(f.Body)
	if f.NumResults > 0 {
		w.op(opUnreachable)
	}
	w.op(opEnd)
	if len(w.floats) > mostLocals || f.NumParams > mostParams || len(w.out) > mostBodyBytes {
		return errTooLarge
	}
	return nil
}

func (w *bodyWriter) localType(local int) byte {
	if w.floats[local] {
		return f64
	}
	return i64
}

func (w *bodyWriter) stmts(list []*lir.Stmt) {
	for _, s := range list {
		switch s.Kind {
		case lir.Set:
			w.set(s.X, s.Y)
		case lir.Store, lir.StoreByte:
			w.store(s)
		case lir.Call:
			w.call(s)
		case lir.If:
			w.choice(s)
		case lir.Block:
			w.labelDepths[s.K] = w.depth
			w.nested(opBlock, s)
		case lir.Loop:
			w.labelDepths[s.K] = w.depth
			w.nested(opLoop, s)
		case lir.Jump:
			w.opWith(opBr, w.depth-1-w.labelDepths[s.K])
		case lir.Return:
			w.exprs(s.Args, i64)
			w.op(opReturn)
		case lir.Unreachable:
			w.op(opUnreachable)
		}
	}
}

func (w *bodyWriter) nested(code byte, s *lir.Stmt) {
	w.op(code, noResult)
	w.depth++
	w.stmts(s.Body)
	if len(s.Else) > 0 {
		w.op(opElse)
		w.stmts(s.Else)
	}
	w.depth--
	w.op(opEnd)
}

func (w *bodyWriter) choice(s *lir.Stmt) {
	w.condition(s.X)
	w.hint(s)
	if len(s.Body) == 1 && s.Body[0].Kind == lir.Jump && len(s.Else) == 0 {
		w.opWith(opBrIf, w.depth-1-w.labelDepths[s.Body[0].K])
		return
	}
	w.nested(opIf, s)
}

// hint notes which way the branch that comes next usually goes, so that Cranelift moves the other out of the way.
func (w *bodyWriter) hint(choice *lir.Stmt) {
	truth, known := choice.Usually()
	if known {
		w.hints = append(appendCount(w.hints, len(w.out)), 1, byte(truth))
		w.numHints++
	}
}

func (w *bodyWriter) set(target, value *lir.Expr) {
	if target.Op == lir.OpGlobal {
		w.op(opConst32, 0)
		w.expr(value, i64)
		w.access(opStore, globalsAt+8*target.K)
		return
	}
	w.expr(value, w.localType(int(target.K)))
	w.opWith(opLocalSet, int(target.K))
}

func (w *bodyWriter) store(s *lir.Stmt) {
	w.expr(s.X, i32)
	switch {
	case s.Kind == lir.StoreByte:
		w.expr(s.Y, i64)
		w.access(opStoreByte, s.K)
	case w.naturalType(s.Y) == f64:
		w.expr(s.Y, f64)
		w.access(opStoreFloat, s.K)
	default:
		w.expr(s.Y, i64)
		w.access(opStore, s.K)
	}
}

func (w *bodyWriter) access(code byte, offset int64) {
	w.out = appendCount(append(w.out, code, 0), int(offset))
}

func (w *bodyWriter) call(s *lir.Stmt) {
	code := builtins[s.Callee.Name]
	if code != nil {
		w.exprs(s.Args, i32)
		w.op(code...)
	} else {
		w.exprs(s.Args, i64)
		w.opWith(opCall, w.indexes[s.Callee])
	}
	for _, result := range slices.Backward(s.Results) {
		w.opWith(opLocalSet, int(result.K))
	}
}
