package mir

import "slices"

// Op is what an instruction does, whatever its spelling in a file.
type Op uint8

// The operations, with the fields of Instr that each one uses.
const (
	OpConst     Op = iota // Dst = Const
	OpCopy                // Dst = Args[0]
	OpBinop               // Dst = Args[0] Operator Args[1]
	OpCompare             // Dst = Args[0] Operator Args[1]
	OpUnop                // Dst = Operator Args[0]
	OpSelect              // Dst = Args[1] if Args[0], else Args[2]
	OpPhi                 // Dst = Args[i] when coming from Labels[i]; may stand anywhere in its block
	OpJump                // to Labels[0]
	OpBranch              // to Labels[0] if Args[0], else to Labels[1]
	OpRet                 // returns Args[0], or null without one
	OpNewBox              // Dst = new Name(Args...)
	OpFieldGet            // Dst = Args[0].Name
	OpFieldSet            // Args[0].Name = Args[1]
	OpTypeCheck           // Dst = whether Args[0] has the type Name
	OpTypeCast            // Dst = Args[0], which must have the type Name
	OpMethod              // Dst = Args[0].Name(Args[1:]...)
	OpCall                // Dst = Name(Args...): a print, else a function of the module, else a helper
	OpCallValue           // as OpCall, with the name in the string Args[0] and the arguments after it

	// OpNop is nop, safepoint, barrier, keepalive or release_strong, as Name
	// says. Its Args are only mentioned: they need not be defined.
	OpNop
	// OpUnsupported is any other instruction, called Name. It is written back
	// as it was read. Args holds each value whose id appears in it and may be an
	// operand; a pass keeps those defined, and cannot replace them.
	OpUnsupported
)

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op == OpJump || op == OpBranch || op == OpRet }

// Instr is one instruction. Dst may be NoValue on calls and OpNewBox.
type Instr struct {
	Op       Op
	Operator Operator
	// Extern spells an OpCall as an extern call. It resolves the same either way.
	Extern bool
	// MayRepeat marks an OpMethod spelt with a Method callee, as the unified
	// dialect does. Its first argument may repeat the receiver, and is then dropped.
	MayRepeat bool
	Dst       Value
	Args      []Value
	Labels    []Label
	Name      string
	Const     Const

	origin *origin
}

// Reads returns the values that the instruction reads when it runs.
func (in *Instr) Reads() []Value {
	if in.Op == OpNop || in.Op == OpUnsupported {
		return nil
	}
	return in.Args
}

// Clone returns a copy with its own Args and Labels.
func (in *Instr) Clone() *Instr {
	clone := *in
	clone.Args, clone.Labels = slices.Clone(in.Args), slices.Clone(in.Labels)
	return &clone
}

// Incoming returns the input of a phi for the block pred, or NoValue.
func (in *Instr) Incoming(pred Label) Value {
	if i := slices.Index(in.Labels, pred); i >= 0 {
		return in.Args[i]
	}
	return NoValue
}

// Operator is the operation of a binop, compare or unop.
type Operator uint8

// The operators: Add to Shr for OpBinop, Eq to Ge for OpCompare, the rest for OpUnop.
const (
	NoOperator Operator = iota
	Add
	Sub
	Mul
	Div
	Mod
	And
	Or
	Xor
	Shl
	Shr
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	Neg
	Not
	BitNot
)

var operatorSymbols = []string{
	"", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>",
	"==", "!=", "<", "<=", ">", ">=", "neg", "not", "bitnot",
}

// String returns the operator as JSON's "operation" spells it.
func (o Operator) String() string { return operatorSymbols[o] }

// Op returns the kind of instruction that the operator belongs to.
func (o Operator) Op() Op {
	switch {
	case o <= Shr:
		return OpBinop
	case o <= Ge:
		return OpCompare
	}
	return OpUnop
}
