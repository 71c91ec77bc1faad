package hako

import (
	"math/big"

	"github.com/prepcheck/prepcheck/mir"
)

// evaluateTable computes the elements of a static table, which are constant expressions.
func evaluateTable(file *File, table *Table) mir.Table {
	element, _ := mir.IntTypeNamed(table.Element)
	if table.Element != "u16" {
		refuse(file.Path, table.Pos, "a static table of %s is not supported", table.Element)
	}
	evaluated := mir.Table{Name: table.Name, Element: table.Element}
	for _, e := range table.Values {
		n := evaluate(file, e)
		if !element.Holds(n) {
			refuse(file.Path, e.Position(), "%d does not fit %s", n, table.Element)
		}
		evaluated.Values = append(evaluated.Values, n)
	}
	return evaluated
}

// exactOperations do not wrap: in a table, an overflow is an error.
var exactOperations = map[string]func(result, a, b *big.Int) *big.Int{
	"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul, "/": (*big.Int).Quo, "%": (*big.Int).Rem,
	"&": (*big.Int).And, "|": (*big.Int).Or, "^": (*big.Int).Xor,
	"<<": func(result, a, b *big.Int) *big.Int { return result.Lsh(a, uint(b.Int64())) },
	">>": func(result, a, b *big.Int) *big.Int { return result.Rsh(a, uint(b.Int64())) },
}

func evaluate(file *File, expr Expr) int64 {
	switch e := expr.(type) {
	case *Literal:
		if e.Value.Type == mir.TypeInt {
			return e.Value.Bits
		}
	case *Unary:
		if e.Op == "-" {
			return -evaluate(file, e.Operand)
		}
	case *Binary:
		n, defined := applyExactly(e.Op, evaluate(file, e.Left), evaluate(file, e.Right))
		if defined {
			return n
		}
	}
	refuse(file.Path, expr.Position(), "this is no constant int")
	return 0
}

func applyExactly(op string, a, b int64) (n int64, defined bool) {
	isShift := op == "<<" || op == ">>"
	if exactOperations[op] == nil || mir.OperatorNamed(op).IsDivision() && b == 0 || isShift && (b < 0 || b > 63) {
		return 0, false
	}
	result := exactOperations[op](new(big.Int), big.NewInt(a), big.NewInt(b))
	return result.Int64(), result.IsInt64()
}
