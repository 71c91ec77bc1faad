package mir

// Op is what an instruction does, whatever its spelling in a file. The order of the ops means nothing.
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
	OpCall                // Dst = Name(Args...); Symbols.Callee says what the name stands for
	OpCallValue           // as OpCall, with the name in the string Args[0] and the arguments after it

	OpChecked        // as OpBinop, but the operands and the result must fit the IntType Name
	OpCheckedCompare // as OpCompare, but the operands must fit the IntType Name
	OpVariantMake    // Dst = the Variant of the enum Name, holding Args[0] if there is one
	OpVariantTag     // Dst = the tag of Args[0], which must be of the enum Name
	OpVariantProject // Dst = what Args[0] holds, which must be that Variant of the enum Name
	OpStaticLoad     // Dst = the element Args[0] of the Table Name
	OpWeakNew        // Dst = a weak reference to Args[0]
	OpWeakLoad       // Dst = what the weak reference Args[0] refers to, or null
	OpDebug          // reads Args and does nothing; Name is its message

	// OpNop is nop, safepoint, barrier, keepalive or release_strong, as Name
	// says. Its Args are only mentioned: they need not be defined.
	OpNop
	// OpUnsupported is any other instruction, called Name. It is written back
	// as it was read. Args holds each value whose id appears in it and may be an
	// operand; a pass keeps those defined, and cannot replace them.
	OpUnsupported

	// NumOps is above every op of this package.
	NumOps
)

// ReleaseStrong is the Name of the OpNop after which a function no longer keeps an object alive.
const ReleaseStrong = "release_strong"

// dstRule says whether an op defines a value.
type dstRule uint8

const (
	mayDefine dstRule = iota
	defines
	neverDefines
)

// opInfo holds the facts of one op. The readers, the writers and CheckShape work from it.
type opInfo struct {
	keyword string // in the text form
	dst     dstRule
	args    argCount
	gives   TypeSet
	effects Effects
	json    jsonKeys
}

// argCount bounds the length of Args.
type argCount struct{ least, most int }

const unbounded = 1 << 30

var (
	oneArg    = argCount{1, 1}
	twoArgs   = argCount{2, 2}
	threeArgs = argCount{3, 3}
	maybeOne  = argCount{0, 1}
	oneOrMore = argCount{1, unbounded}
	anyCount  = argCount{0, unbounded}
)

// jsonKeys spells an op that has a key for each of its parts. It is empty for
// the others, which the reader and the writer know one by one.
type jsonKeys struct {
	op     string
	args   []string
	labels []string
	name   string
}

func keys(names ...string) []string { return names }

// ops declares each op. Its rows are positional, so that none can leave a fact out.
var ops = [NumOps]opInfo{
	OpConst:   {"const", defines, anyCount, Scalars, Pure, jsonKeys{}},
	OpCopy:    {"copy", defines, oneArg, AnyType, Pure, jsonKeys{"copy", keys("src"), nil, ""}},
	OpBinop:   {"binop", defines, twoArgs, Scalars &^ Nulls, MayTrap | ReadsHeap, jsonKeys{"binop", keys("lhs", "rhs"), nil, ""}},
	OpCompare: {"compare", defines, twoArgs, Bools, MayTrap, jsonKeys{"compare", keys("lhs", "rhs"), nil, ""}},
	OpUnop:    {"unop", defines, oneArg, Bools | Numbers, MayTrap, jsonKeys{"unop", keys("src"), nil, ""}},
	OpChecked: {"checked", defines, twoArgs, Ints, MayTrap, jsonKeys{"binop", keys("lhs", "rhs"), nil, ""}},
	OpSelect:  {"select", defines, threeArgs, AnyType, MayTrap, jsonKeys{"select", keys("cond", "then_val", "else_val"), nil, ""}},
	OpPhi:     {"phi", defines, anyCount, AnyType, Pure, jsonKeys{}},

	OpCheckedCompare: {"checked_compare", defines, twoArgs, Bools, MayTrap, jsonKeys{"compare", keys("lhs", "rhs"), nil, ""}},

	OpJump:   {"jump", neverDefines, anyCount, 0, Pure, jsonKeys{"jump", nil, keys("target"), ""}},
	OpBranch: {"branch", neverDefines, oneArg, 0, MayTrap, jsonKeys{"branch", keys("cond"), keys("then", "else"), ""}},
	OpRet:    {"ret", neverDefines, maybeOne, 0, Pure, jsonKeys{"ret", keys("value"), nil, ""}},

	OpNewBox:    {"new", mayDefine, anyCount, AnyType, AnyEffects, jsonKeys{}},
	OpFieldGet:  {"field_get", defines, oneArg, AnyType, ReadsHeap, jsonKeys{"field_get", keys("box"), nil, "field"}},
	OpFieldSet:  {"field_set", neverDefines, twoArgs, 0, MayTrap | WritesHeap, jsonKeys{"field_set", keys("box", "value"), nil, "field"}},
	OpTypeCheck: {"check", defines, oneArg, Bools, Pure, jsonKeys{"typeop", keys("src"), nil, "target_type"}},
	OpTypeCast:  {"cast", defines, oneArg, AnyType, MayTrap, jsonKeys{"typeop", keys("src"), nil, "target_type"}},

	OpMethod:    {"method", mayDefine, oneOrMore, AnyType, AnyEffects, jsonKeys{}},
	OpCall:      {"call", mayDefine, anyCount, AnyType, AnyEffects, jsonKeys{}},
	OpCallValue: {"call", mayDefine, oneOrMore, AnyType, AnyEffects, jsonKeys{}},

	OpVariantMake:    {"variant_make", defines, maybeOne, Boxes, MayTrap | Allocates, jsonKeys{"variant_make", keys("payload"), nil, "enum"}},
	OpVariantTag:     {"variant_tag", defines, oneArg, Ints, MayTrap | ReadsHeap, jsonKeys{"variant_tag", keys("value"), nil, "enum"}},
	OpVariantProject: {"variant_project", defines, oneArg, AnyType, MayTrap | ReadsHeap, jsonKeys{"variant_project", keys("value"), nil, "enum"}},
	OpStaticLoad:     {"static_data_load", defines, oneArg, Ints, MayTrap, jsonKeys{"static_data_load", keys("index"), nil, "source_name"}},
	OpWeakNew:        {"weak_new", defines, oneArg, Weaks, MayTrap, jsonKeys{"weak_new", keys("box_val"), nil, ""}},
	OpWeakLoad:       {"weak_load", defines, oneArg, AnyType, ReadsHeap, jsonKeys{"weak_load", keys("weak_ref"), nil, ""}},

	OpDebug:       {"debug", neverDefines, anyCount, 0, Pure, jsonKeys{"debug", keys("value"), nil, "message"}},
	OpNop:         {"nop", neverDefines, anyCount, 0, Pure, jsonKeys{}},
	OpUnsupported: {"unsupported", mayDefine, anyCount, AnyType, AnyEffects, jsonKeys{}},
}

// info is that of OpUnsupported for an op that is not declared.
func (op Op) info() *opInfo {
	if op >= NumOps || ops[op].keyword == "" {
		return &ops[OpUnsupported]
	}
	return &ops[op]
}

// String returns the op's word in the text form.
func (op Op) String() string { return op.info().keyword }

// Gives holds the types that the op's result can have, whatever its operands.
func (op Op) Gives() TypeSet { return op.info().gives }

// Effects holds all that the op may do. Symbols.Effects knows more about calls.
func (op Op) Effects() Effects { return op.info().effects }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op == OpJump || op == OpBranch || op == OpRet }

// IsCall reports whether op calls a method, a function or an extern.
func (op Op) IsCall() bool { return op == OpMethod || op == OpCall || op == OpCallValue }

// hasVariant reports whether op names one variant of an enum.
func (op Op) hasVariant() bool { return op == OpVariantMake || op == OpVariantProject }
