// Package lir is the low-level IR between MIR and the two emitters. It has one
// type, the 64-bit word; variables that can be assigned many times; flat
// memory; and the structured control flow that WebAssembly needs.
package lir

import (
	"go/token"
	"slices"
)

// Op is the operation of an expression.
type Op uint8

// The operations. Comparisons give 0 or 1, shifts take their count mod 64, and
// the float operations work on the bits of IEEE doubles.
const (
	OpConst  Op = iota // K
	OpVar              // the variable K
	OpGlobal           // the global K
	OpData             // the address of byte K of the static data
	OpLoad             // the word at X+K
	OpLoadByte
	OpMatches // a bit for each of the 16 bytes at X that is Y
	OpLikely  // X, which is 0 or 1, and usually K
	OpSelect  // Y if X is not 0, else Z

	OpAdd
	OpSub
	OpMul
	OpDiv // the divisions are undefined where MIR's would trap
	OpMod
	OpDivUnsigned
	OpModUnsigned
	OpAnd
	OpOr
	OpXor
	OpShl
	OpShr
	OpShrUnsigned
	OpTrailingZeros // of X alone, which must not be 0
	// OpIn is the address X, which is in the region Y. No word is reached through two regions,
	// so a compiler can tell that a store in one leaves the others as they are.
	OpIn

	OpEq
	OpNe
	OpLt
	OpLe
	OpLtUnsigned
	OpLeUnsigned
	OpFloatEq
	OpFloatLt
	OpFloatLe

	OpFloatAdd
	OpFloatSub
	OpFloatMul
	OpFloatDiv
	OpToFloat // of X alone
	OpToInt   // of X alone, which must be in range
)

// Compares reports whether op gives 0 or 1.
func (op Op) Compares() bool { return op >= OpEq && op <= OpFloatLe }

// TakesFloats reports whether op's operands are floats.
func (op Op) TakesFloats() bool { return op >= OpFloatEq && op != OpToFloat }

// GivesFloat reports whether op's result is a float.
func (op Op) GivesFloat() bool { return op >= OpFloatAdd && op <= OpToFloat }

// Expr is a computation without effects. Expressions are shared, and never changed.
type Expr struct {
	Op Op
	// NoWrap promises that an OpAdd, OpSub or OpMul does not overflow.
	NoWrap  bool
	K       int64
	X, Y, Z *Expr
}

// Kind is the kind of a statement.
type Kind uint8

// The kinds of statement.
const (
	Set       Kind = iota // the variable or global X = Y
	Store                 // the word at X+K = Y
	StoreByte             // the byte at X+K = Y
	Call                  // the variables Results = Callee(Args)
	If                    // Body if X is not 0, else Else
	Block                 // Body; a Jump to the label K goes on after it
	Loop                  // Body, once; a Jump to the label K starts it again
	Jump                  // to the label K of an enclosing Block or Loop
	Return                // Args
	Unreachable
)

// Stmt is one statement.
type Stmt struct {
	Kind          Kind
	K             int64
	X, Y          *Expr
	Callee        *Func
	Args, Results []*Expr
	Body, Else    []*Stmt
}

// Usually returns what the condition of an If usually is, where there is a hint or its body calls what rarely runs.
func (s *Stmt) Usually() (truth int64, known bool) {
	if s.X.Op == OpLikely {
		return s.X.K, true
	}
	return 0, slices.ContainsFunc(s.Body, func(s *Stmt) bool { return s.Kind == Call && (s.Callee.Stops || s.Callee.Cold) })
}

// Func is a function. Its first NumParams variables are its parameters.
type Func struct {
	// Name is an identifier in C, and holds nothing from a user's module.
	Name                  string
	NumParams, NumResults int
	// Floats has an entry for each variable, set if it is best kept in a float register.
	Floats    []bool
	NumLabels int
	Body      []*Stmt

	// Host marks a function without a body, which each emitter provides.
	Host bool
	// Inline marks a function that is copied into its callers where speed counts.
	Inline bool
	// Stops marks a function that never returns, and Cold one that is rarely called.
	Stops, Cold bool
	// Apart marks one that is not to be inlined, as its loops do best with the registers to themselves.
	Apart bool

	sets []int // how often each variable is assigned to
}

// Exported reports whether f is a function of a Library whose name is exported.
func (f *Func) Exported() bool { return token.IsExported(f.Name) }

// IsFormula reports whether f does nothing but return expressions.
func (f *Func) IsFormula() bool { return len(f.Body) == 1 && f.Body[0].Kind == Return }

// Walk visits the statements, and those inside them.
func Walk(stmts []*Stmt, visit func(*Stmt)) {
	for _, s := range stmts {
		visit(s)
		Walk(s.Body, visit)
		Walk(s.Else, visit)
	}
}

// Reachable lists roots and all that they call, each once, leaving out what is not wanted.
func Reachable(wanted func(*Func) bool, roots ...*Func) []*Func {
	var funcs []*Func
	seen := map[*Func]bool{}
	add := func(f *Func) {
		if !seen[f] && wanted(f) {
			seen[f], funcs = true, append(funcs, f)
		}
	}
	for _, root := range roots {
		add(root)
	}
	for done := 0; done != len(funcs); done++ { // it grows on the way
		Walk(funcs[done].Body, func(s *Stmt) {
			if s.Kind == Call {
				add(s.Callee)
			}
		})
	}
	return funcs
}
