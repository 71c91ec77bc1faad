package hakogen

import (
	"fmt"
	"strings"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/internal/program/tree"
)

// Table is a program that applies some operators to each pair of some operands.
type Table struct {
	Name string
	File *hako.File
}

const comparisons = "== != < <= > >="

// families have their operators and operands with spaces between.
var families = []struct {
	name, operators, left, right string
	givesBools                   bool
}{
	{"arithmetic of ints", "+ - * / %", "-7 0 2 9", "-7 1 2", false},
	{"bit operators", "& | ^ << >>", "-7 0 2 9", "0 1 3", false},
	{"arithmetic of floats", "+ - * /", "-1.5 0.25", "-1.5 2.0", false},
	{"joins of strings", "+", `"" "a" 1`, `"" "b"`, false},
	{"comparisons of ints", comparisons, "-7 0 2", "-7 0 2", true},
	{"comparisons of floats", comparisons, "-1.5 0.25", "-1.5 0.25", true},
	{"comparisons of strings", comparisons, `"a" "ab"`, `"a" "ab"`, true},
	{"logic", "&& || == !=", "true false", "true false", true},
}

const (
	asValue     = "print(%s)\n"
	asCondition = "if %s { print(1) } else { print(0) }\n"
	straight    = "%s"
	looping     = "local i = 0; loop(i < 1) { %s i = i + 1 }"
)

// places are those where a compiler may have code of its own for an operator.
var places = []struct {
	name, operand, use, around string
}{
	{"as values", "%s", asValue, straight},
	{"on the results of calls", "Lib.same(%s)", asValue, straight},
	{"as conditions", "%s", asCondition, straight},
	{"as values in a loop", "%s", asValue, looping},
	{"as conditions in a loop", "%s", asCondition, looping},
}

// Tables returns programs that try each binary operator in each place, on operands that
// are negative, equal and unequal. A few hundred random programs miss many of those cases.
func Tables() []Table {
	var tables []Table
	for _, family := range families {
		for _, place := range places {
			if place.use == asCondition && !family.givesBools {
				continue
			}
			var uses strings.Builder
			for _, e := range pairings(family.operators, family.left, family.right, place.operand) {
				fmt.Fprintf(&uses, place.use, e)
			}
			body := &hako.Block{Stmts: parse(fmt.Sprintf(place.around, uses.String()) + "\nreturn 0")}
			file := withLibrary(&hako.Box{Kind: hako.StaticBox, Name: "Main", Methods: []*hako.Method{{Name: "main", Body: body}}})
			if profile.BrokenBy(tree.Bodies(file)...) == 0 {
				tables = append(tables, Table{family.name + " " + place.name, file})
			}
		}
	}
	return tables
}

func pairings(operators, lefts, rights, operand string) []string {
	var all []string
	for operator := range strings.FieldsSeq(operators) {
		for left := range strings.FieldsSeq(lefts) {
			for right := range strings.FieldsSeq(rights) {
				all = append(all, fmt.Sprintf(operand, left)+" "+operator+" "+fmt.Sprintf(operand, right))
			}
		}
	}
	return all
}
