package mir

// Operator is the operation of a binop, compare or unop.
type Operator uint8

// The operators.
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

	numOperators
)

// operators declares each operator. Its first name is the one that is written.
var operators = [numOperators]struct {
	op    Op
	takes TypeSet
	names []string
}{
	NoOperator: {OpUnsupported, 0, keys("")},
	Add:        {OpBinop, Numbers | Strings, keys("+", "add")},
	Sub:        {OpBinop, Numbers, keys("-", "sub")},
	Mul:        {OpBinop, Numbers, keys("*", "mul")},
	Div:        {OpBinop, Numbers, keys("/", "div", "sdiv")},
	Mod:        {OpBinop, Numbers, keys("%", "mod", "rem", "srem")},
	And:        {OpBinop, Ints | Bools, keys("&", "and", "bitand")},
	Or:         {OpBinop, Ints | Bools, keys("|", "or", "bitor")},
	Xor:        {OpBinop, Ints, keys("^", "bitxor")},
	Shl:        {OpBinop, Ints, keys("<<", "shl")},
	Shr:        {OpBinop, Ints, keys(">>", "shr")},
	Eq:         {OpCompare, AnyType, keys("==", "eq")},
	Ne:         {OpCompare, AnyType, keys("!=", "ne")},
	Lt:         {OpCompare, Numbers | Strings, keys("<", "lt")},
	Le:         {OpCompare, Numbers | Strings, keys("<=", "le")},
	Gt:         {OpCompare, Numbers | Strings, keys(">", "gt")},
	Ge:         {OpCompare, Numbers | Strings, keys(">=", "ge")},
	Neg:        {OpUnop, Numbers, keys("neg")},
	Not:        {OpUnop, Scalars &^ Nulls, keys("not")},
	BitNot:     {OpUnop, Ints, keys("bitnot")},
}

var operatorsByName = func() map[string]Operator {
	byName := map[string]Operator{}
	for operator, info := range operators {
		for _, name := range info.names {
			byName[name] = Operator(operator)
		}
	}
	return byName
}()

// OperatorNamed returns the operator with that spelling, or NoOperator.
func OperatorNamed(name string) Operator { return operatorsByName[name] }

// String returns the operator as JSON's "operation" spells it.
func (o Operator) String() string { return operators[o].names[0] }

// Op returns the kind of instruction that the operator belongs to.
func (o Operator) Op() Op {
	if o >= numOperators {
		return OpUnsupported
	}
	return operators[o].op
}

// Takes holds the types on which the operator works, when all its operands have the same one.
func (o Operator) Takes() TypeSet { return operators[o].takes }

// IsEquality reports whether the operator is == or !=.
func (o Operator) IsEquality() bool { return o == Eq || o == Ne }

// IsDivision reports whether the operator is / or %.
func (o Operator) IsDivision() bool { return o == Div || o == Mod }

// CheckedOp returns the kind of instruction that applies the operator in an exact type, if there is one.
func (o Operator) CheckedOp() (op Op, exists bool) {
	if o.Op() == OpCompare {
		return OpCheckedCompare, true
	}
	return OpChecked, o == Add || o == Sub || o == Mul || o == Shr
}
