package cc

import (
	"bytes"
	_ "embed"
	"fmt"
	"math"
	"strings"

	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/native/internal/rt"
	"github.com/prepcheck/prepcheck/outcome"
)

// The names keep the go tool from compiling them.
var (
	//go:embed host.c.txt
	hostSource string
	//go:embed reporting.c.txt
	reportingSource string
	//go:embed standalone.c.txt
	standaloneSource string
)

// literal spells bytes as a string of escapes, which a compiler reads far faster than a list of numbers.
func literal(data []byte) []byte {
	text := []byte{'"'}
	for i, b := range data {
		if i%32 == 31 {
			text = append(text, "\"\n\""...)
		}
		text = append(text, '\\', '0'+b>>6, '0'+b>>3&7, '0'+b&7)
	}
	return append(text, '"')
}

// standaloneHost is the host of a program that runs by itself, and so has the text of each place.
func standaloneHost(program *native.Program, limits outcome.Limits) string {
	w := &sourceWriter{}
	w.printf("static const word own_limits[] = {%d, %d, %d};\n", limits.Steps, limits.Memory, limits.Output)
	w.WriteString("static const char *const places[] = {\n")
	for _, place := range program.Places {
		w.printf("%s,\n", literal([]byte(place.String())))
	}
	w.WriteString("\"\"};\n")
	return w.String() + standaloneSource
}

// source returns a C program in which programs[i] holds program i in each
// tier that it has. Nothing from a module appears in it but as numbers.
func source(unit *native.Unit, programs [][]*native.Program, host string) []byte {
	w := &sourceWriter{}
	w.WriteString(hostSource + host)
	w.printf("\nstatic unsigned char __attribute__((aligned(16))) data[%d] = %s;\n", len(unit.Data.Bytes)+rt.Slack, literal(unit.Data.Bytes))
	for region := range rt.NumRegions {
		w.printf("struct region%d { word w; };\n", region)
	}
	library, _ := native.Runtime()
	for global := range library.NumGlobals {
		w.printf("static word g%d;\n", global)
	}
	var starts []*lir.Func
	for _, tiers := range programs {
		for _, program := range tiers {
			starts = append(starts, program.Start)
		}
	}
	funcs := lir.Reachable(func(f *lir.Func) bool { return !f.Host }, starts...)
	for _, f := range funcs {
		w.printf("%s;\n", signature(f))
	}
	for _, f := range funcs {
		w.function(f)
	}
	w.printf("static word stack_bytes(void) { return %d; }\n", stackBytes(unit, funcs))
	w.WriteString("static void run(int program, int tier, word printed) {\n")
	for i, tiers := range programs {
		for tier, program := range tiers {
			w.printf("if (program == %d && tier == %d) %s(printed, limits[0], limits[1], limits[2], input_bytes);\n", i, tier, name(program.Start))
		}
	}
	w.WriteString("}\n")
	return w.Bytes()
}

// stackBytes is a generous bound on the stack that a run can need. A run that gives up starts the next tier on top of its own calls.
func stackBytes(unit *native.Unit, funcs []*lir.Func) int {
	const perVariable, perFrame, tiers, framesPerCall = 16, 256, 2, 3 // a call may pass through two dispatchers
	total, largest := 0, 0
	for _, f := range funcs {
		frame := perFrame + perVariable*len(f.Floats)
		total, largest = total+frame, max(largest, frame)
	}
	if unit.Recurses {
		total += tiers * framesPerCall * largest * outcome.MaxCallDepth
	}
	return total
}

// name keeps clear of the C library's names.
func name(f *lir.Func) string {
	if f.Host {
		return f.Name
	}
	return "mir_" + f.Name
}

func signature(f *lir.Func) string {
	attributes := ""
	if f.Stops {
		attributes = "STOPS "
	} else if f.Cold || f.Apart {
		attributes = "APART "
	}
	params := make([]string, f.NumParams)
	for i := range params {
		params[i] = fmt.Sprintf("word v%d", i)
	}
	if f.NumParams == 0 {
		params = []string{"void"}
	}
	return fmt.Sprintf("static %s%s %s(%s)", attributes, [...]string{"void", "word", "pair"}[f.NumResults], name(f), strings.Join(params, ", "))
}

type sourceWriter struct {
	bytes.Buffer
	f *lir.Func
}

func (w *sourceWriter) printf(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

func (w *sourceWriter) function(f *lir.Func) {
	w.f = f
	w.printf("\n%s {\n", signature(f))
	for v := f.NumParams; v < len(f.Floats); v++ {
		kind := "word"
		if f.Floats[v] {
			kind = "double"
		}
		w.printf("%s v%d = 0;\n", kind, v)
	}
	w.stmts(f.Body)
	w.WriteString("}\n")
}

func (w *sourceWriter) stmts(list []*lir.Stmt) {
	for _, s := range list {
		switch s.Kind {
		case lir.Set:
			if w.isFloat(s.X) {
				w.printf("v%d = %s;\n", s.X.K, w.float(s.Y))
			} else {
				w.printf("%s = %s;\n", w.word(s.X), w.word(s.Y))
			}
		case lir.Store:
			w.printf("%s = %s;\n", w.wordAt(s.X, s.K), w.word(s.Y))
		case lir.StoreByte:
			w.printf("AT(%s)[%d] = (unsigned char)%s;\n", w.word(s.X), s.K, w.word(s.Y))
		case lir.Call:
			w.call(s)
		case lir.If:
			w.printf("if (%s) {\n", w.condition(s))
			w.stmts(s.Body)
			if len(s.Else) > 0 {
				w.WriteString("} else {\n")
				w.stmts(s.Else)
			}
			w.WriteString("}\n")
		case lir.Block:
			w.stmts(s.Body)
			w.printf("l%d:;\n", s.K)
		case lir.Loop:
			w.printf("l%d:;\n", s.K)
			w.stmts(s.Body)
		case lir.Jump:
			w.printf("goto l%d;\n", s.K)
		case lir.Return:
			w.printf([...]string{"return%s;\n", "return %s;\n", "return (pair){%s};\n"}[len(s.Args)], w.words(s.Args))
		case lir.Unreachable:
			w.WriteString("__builtin_unreachable();\n")
		}
	}
}

func (w *sourceWriter) condition(choice *lir.Stmt) string {
	truth, known := choice.Usually()
	if !known {
		return w.word(choice.X)
	}
	return fmt.Sprintf("USUALLY(%s, %d)", w.word(choice.X), truth)
}

func (w *sourceWriter) call(s *lir.Stmt) {
	call := name(s.Callee) + "(" + w.words(s.Args) + ")"
	switch len(s.Results) {
	case 0:
		w.printf("%s;\n", call)
	case 1:
		w.printf("v%d = %s;\n", s.Results[0].K, call)
	default:
		w.printf("{ pair p = %s; v%d = p.first; v%d = p.second; }\n", call, s.Results[0].K, s.Results[1].K)
	}
}

func (w *sourceWriter) words(list []*lir.Expr) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = w.word(e)
	}
	return strings.Join(texts, ", ")
}

// formats holds each operation in C, with no undefined behaviour: arithmetic
// that can wrap is unsigned, and shift counts are masked.
var formats = [...]string{
	lir.OpAdd: "(word)((uword)%s + (uword)%s)", lir.OpSub: "(word)((uword)%s - (uword)%s)", lir.OpMul: "(word)((uword)%s * (uword)%s)",
	lir.OpDiv: "(%s / %s)", lir.OpMod: "(%s %% %s)",
	lir.OpDivUnsigned: "(word)((uword)%s / (uword)%s)", lir.OpModUnsigned: "(word)((uword)%s %% (uword)%s)",
	lir.OpAnd: "(%s & %s)", lir.OpOr: "(%s | %s)", lir.OpXor: "(%s ^ %s)",
	lir.OpShl: "(word)((uword)%s << (%s & 63))", lir.OpShr: "(%s >> (%s & 63))", lir.OpShrUnsigned: "(word)((uword)%s >> (%s & 63))",
	lir.OpEq: "(word)(%s == %s)", lir.OpNe: "(word)(%s != %s)", lir.OpLt: "(word)(%s < %s)", lir.OpLe: "(word)(%s <= %s)",
	lir.OpLtUnsigned: "(word)((uword)%s < (uword)%s)", lir.OpLeUnsigned: "(word)((uword)%s <= (uword)%s)",
	lir.OpFloatEq: "(word)(%s == %s)", lir.OpFloatLt: "(word)(%s < %s)", lir.OpFloatLe: "(word)(%s <= %s)",
	lir.OpFloatAdd: "(%s + %s)", lir.OpFloatSub: "(%s - %s)", lir.OpFloatMul: "(%s * %s)", lir.OpFloatDiv: "(%s / %s)",
	lir.OpMatches: "matches(%s, %s)", lir.OpTrailingZeros: "(word)__builtin_ctzll((uword)%s)", lir.OpToFloat: "(double)%s", lir.OpToInt: "(word)%s",
}

var noWrapFormats = [...]string{lir.OpAdd: "(%s + %s)", lir.OpSub: "(%s - %s)", lir.OpMul: "(%s * %s)"}

func (w *sourceWriter) isFloat(e *lir.Expr) bool {
	return e.Op.GivesFloat() || e.Op == lir.OpVar && w.f.Floats[e.K]
}

func (w *sourceWriter) word(e *lir.Expr) string {
	if w.isFloat(e) {
		return "BITS_OF(" + w.expr(e) + ")"
	}
	return w.expr(e)
}

func (w *sourceWriter) float(e *lir.Expr) string {
	if w.isFloat(e) {
		return w.expr(e)
	}
	return "FLOAT_OF(" + w.expr(e) + ")"
}

// wordAt gives each region a type of its own, which tells the C compiler that they do not overlap.
// It spells an element's address as an index, which the compiler can follow through a loop.
func (w *sourceWriter) wordAt(address *lir.Expr, offset int64) string {
	if address.Op != lir.OpIn || address.Y.Op != lir.OpConst {
		return fmt.Sprintf("WORD_AT(%s + %d)", w.word(address), offset)
	}
	region, base, index := address.Y.K, address.X, lir.Const(0)
	if base.Op == lir.OpAdd && base.Y.Op == lir.OpShl && base.Y.Y.Is(3) {
		base, index = base.X, base.Y.X
	}
	return fmt.Sprintf("((struct region%d *)AT(%s + %d))[%s].w", region, w.word(base), offset, w.word(index))
}

func (w *sourceWriter) expr(e *lir.Expr) string {
	switch e.Op {
	case lir.OpConst:
		if e.K == math.MinInt64 {
			return "INT64_MIN"
		}
		return fmt.Sprintf("(word)%d", e.K)
	case lir.OpVar:
		return fmt.Sprintf("v%d", e.K)
	case lir.OpGlobal:
		return fmt.Sprintf("g%d", e.K)
	case lir.OpData:
		return fmt.Sprintf("(word)(uintptr_t)(data + %d)", e.K)
	case lir.OpLoad:
		return w.wordAt(e.X, e.K)
	case lir.OpLoadByte:
		return fmt.Sprintf("(word)AT(%s)[%d]", w.word(e.X), e.K)
	case lir.OpIn, lir.OpLikely:
		return w.word(e.X)
	case lir.OpSelect:
		return fmt.Sprintf("(%s ? %s : %s)", w.word(e.X), w.word(e.Y), w.word(e.Z))
	default:
	}
	operand, format := w.word, formats[e.Op]
	if e.Op.TakesFloats() {
		operand = w.float
	} else if e.NoWrap {
		format = noWrapFormats[e.Op]
	}
	if e.Y == nil {
		return fmt.Sprintf(format, operand(e.X))
	}
	return fmt.Sprintf(format, operand(e.X), operand(e.Y))
}
