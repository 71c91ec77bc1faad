package profile

import (
	"math/bits"
	"slices"

	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/program/tree"
	"github.com/prepcheck/prepcheck/mir"
)

// Rules is a set of the rules that source keeps to for Hakorune to compile its loops.
// Hakorune matches each loop against shapes that it knows, and declines a file with any other.
type Rules uint16

// The rules, in the order of ruleTexts. Each is named for what breaks it.
const (
	OddHeader Rules = 1 << iota
	OddEndless
	BitsInLoop
	SugarInLoop
	OddCondition
	RichTernary
	BareExit
	ExitWithElse
	DeepContinue
	PlainIf

	AllRules = PlainIf<<1 - 1
)

var ruleTexts = []string{
	"a loop that does not test and step a counter",
	"a loop(true) that is not flat, or does not open with a break",
	"a bit operator in a loop",
	"a match, an index or other sugar in a loop",
	"a condition in a loop that needs a local first",
	"a call, a field or a ?: in a ?: in a loop",
	"an exit that is not the last statement of an if",
	"an exit in an if with an else",
	"a continue in a nested if",
	"an if of plain assignments with a local, a ?: or two to one variable",
}

// String says what breaks the first rule of the set.
func (r Rules) String() string {
	if r == 0 {
		return "a loop that keeps to the known rules"
	}
	return ruleTexts[bits.TrailingZeros16(uint16(r))]
}

// BrokenBy returns the rules that the loops in some code break.
func BrokenBy(bodies ...*hako.Block) Rules {
	var broken Rules
	for loop := range tree.All[*hako.Loop](bodies...) {
		broken |= header(loop) | statements(loop.Body.Stmts, 0) | condition(loop.Cond) | expressions(loop)
	}
	for range tree.All[*hako.RangeLoop](bodies...) {
		broken |= OddHeader
	}
	return broken
}

func breaks(broken bool, rule Rules) Rules {
	if broken {
		return rule
	}
	return 0
}

func header(loop *hako.Loop) Rules {
	if tree.IsEndless(loop) {
		return breaks(!isPlainEndless(loop), OddEndless) | steps(loop, tree.Counter(loop))
	}
	var broken Rules
	for inner := range tree.All[*hako.Loop](loop.Body) {
		broken |= breaks(tree.IsEndless(inner), OddEndless)
	}
	test := loop.Cond
	both, is := test.(*hako.Binary)
	if is && both.Op == "&&" {
		test = both.Left
		broken |= breaks(tree.Comparison(both.Right) == nil || assignsAny(loop.Body, both.Right), OddHeader)
	}
	compared, counter := tree.Comparison(test), tree.Counter(loop)
	return broken | breaks(compared == nil || counter == "" || tree.NameOf(compared.Left) != counter || !isBound(compared.Right), OddHeader) | steps(loop, counter)
}

// steps checks that each new value of the counter comes from its last.
func steps(loop *hako.Loop, counter string) Rules {
	for assign := range tree.All[*hako.Assign](loop.Body) {
		if counter != "" && tree.Assigned(assign) == counter && !isStep(assign) {
			return OddHeader
		}
	}
	return 0
}

func isStep(assign *hako.Assign) bool {
	stride := assign.Value
	if assign.Op == "" {
		sum, is := assign.Value.(*hako.Binary)
		if !is || tree.NameOf(sum.Left) != tree.Assigned(assign) {
			return false
		}
		stride = sum.Right
	}
	literal, is := stride.(*hako.Literal)
	return !is || literal.Value != mir.Int(0)
}

func isBound(e hako.Expr) bool {
	switch bound := e.(type) {
	case *hako.Literal, *hako.Name:
		return true
	case *hako.MethodCall:
		return bound.Name == "length" && tree.NameOf(bound.Receiver) != ""
	}
	return false
}

func assignsAny(body *hako.Block, of hako.Expr) bool {
	for name := range tree.All[*hako.Name](of) {
		for assign := range tree.All[*hako.Assign](body) {
			if tree.Assigned(assign) == name.Name {
				return true
			}
		}
	}
	return false
}

func isPlainEndless(loop *hako.Loop) bool {
	stmts := loop.Body.Stmts
	if len(stmts) == 0 || tree.Has[*hako.Loop](loop.Body) {
		return false
	}
	for assign := range tree.All[*hako.Assign](loop.Body) {
		if tree.Assigned(assign) == "" {
			return false
		}
	}
	for s := range tree.All[*hako.If](loop.Body) {
		if tree.Has[*hako.If](s.Then) || s.Else != nil && tree.Has[*hako.If](s.Else) {
			return false
		}
	}
	first, is := stmts[0].(*hako.If)
	return is && len(first.Then.Stmts) == 1 && tree.Is[*hako.Break](first.Then.Stmts[0])
}

// statements checks those of one loop, under that many ifs. An inner loop is checked by itself.
func statements(stmts []hako.Stmt, ifs int) Rules {
	var broken Rules
	for i, stmt := range stmts {
		broken |= breaks(tree.IsExit(stmt) && (ifs == 0 || i < len(stmts)-1), BareExit)
		switch s := stmt.(type) {
		case *hako.Continue:
			broken |= breaks(ifs > 1, DeepContinue)
		case *hako.Block:
			broken |= statements(s.Stmts, ifs) | breaks(slices.ContainsFunc(s.Stmts, tree.IsExit), BareExit)
		case *hako.If:
			both := slices.Concat(s.Then.Stmts, tree.ElseOf(s))
			broken |= condition(s.Cond) | statements(s.Then.Stmts, ifs+1) | statements(tree.ElseOf(s), ifs+1)
			broken |= breaks(s.Else != nil && slices.ContainsFunc(both, tree.IsExit), ExitWithElse)
			isPlain := !slices.ContainsFunc(both, func(s hako.Stmt) bool { return !tree.IsExit(s) && !tree.Is[*hako.Local](s) && tree.Assigned(s) == "" })
			broken |= breaks(isPlain && (!isSimple(s.Then.Stmts) || !isSimple(tree.ElseOf(s))), PlainIf)
		}
	}
	return broken
}

func isSimple(stmts []hako.Stmt) bool {
	assigned := map[string]bool{}
	for _, stmt := range stmts {
		name := tree.Assigned(stmt)
		if tree.Is[*hako.Local](stmt) || tree.Has[*hako.Ternary](stmt) || assigned[name] {
			return false
		}
		assigned[name] = name != ""
	}
	return true
}

func condition(cond hako.Expr) Rules {
	switch c := cond.(type) {
	case *hako.Literal:
		return breaks(c.Value.Type != mir.TypeBool, OddCondition)
	case *hako.Unary:
		return condition(c.Operand) | breaks(c.Op != "!", OddCondition)
	case *hako.Binary:
		if tree.IsLogical(c) {
			return condition(c.Left) | condition(c.Right)
		}
		if tree.Comparison(c) == nil {
			return OddCondition
		}
	}
	for binary := range tree.All[*hako.Binary](cond) {
		if binary.Op == "%" || tree.IsLogical(binary) {
			return OddCondition
		}
	}
	return breaks(tree.Has[*hako.FieldOf](cond) || tree.Has[*hako.Ternary](cond), OddCondition)
}

func expressions(loop *hako.Loop) Rules {
	var broken Rules
	for _, operand := range tree.Operands(loop.Body) {
		_, isStatement := operand.(hako.Stmt) // an assignment or a block
		broken |= breaks(isStatement, SugarInLoop)
	}
	for node := range tree.All[hako.Node](loop) {
		switch n := node.(type) {
		case *hako.Binary:
			broken |= breaks(slices.Contains([]string{"&", "|", "^", "<<", ">>"}, n.Op), BitsInLoop) | breaks(n.Op == "??", SugarInLoop)
			if tree.IsLogical(n) {
				broken |= condition(n)
			}
		case *hako.ExprStmt:
			_, isCall := n.Value.(*hako.MethodCall)
			broken |= breaks(!isCall, SugarInLoop)
		case *hako.Match, *hako.Index, *hako.Check, *hako.Cleanup, *hako.Fini, *hako.GuardLet, *hako.NewVariant, *hako.NewRecord:
			broken |= SugarInLoop
		case *hako.Ternary:
			broken |= condition(n.Cond)
			for _, part := range hako.Children(n) {
				isRich := tree.Has[*hako.MethodCall](part) || tree.Has[*hako.FieldOf](part) || tree.Has[*hako.New](part) || tree.Has[*hako.Ternary](part)
				broken |= breaks(isRich, RichTernary)
			}
		}
	}
	return broken
}
