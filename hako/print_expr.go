package hako

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/prepcheck/prepcheck/mir"
)

// precedence says how tightly an expression's text holds together.
func precedence(e Expr) int {
	switch e := e.(type) {
	case *Ternary, *Block: // a block in parentheses is never taken for a statement
		return ternaryPrecedence
	case *Binary:
		return precedences[e.Op]
	case *Unary, *Match:
		return unaryPrecedence
	case *Literal:
		if strings.HasPrefix(e.text(), "-") {
			return unaryPrecedence
		}
	}
	return postfixPrecedence
}

// operand writes e, in parentheses if its precedence is below least.
func (p *printer) operand(e Expr, least int) {
	if precedence(e) < least {
		p.inParentheses(e)
	} else {
		p.expr(e)
	}
}

func (p *printer) inParentheses(e Expr) {
	p.write("(")
	p.expr(e)
	p.write(")")
}

// leading writes an expression where a brace would open a statement.
func (p *printer) leading(e Expr) {
	_, isBlock := e.(*Block)
	if isBlock {
		p.inParentheses(e)
	} else {
		p.expr(e)
	}
}

// beforeBlock writes the operand that a block follows, and the space between.
func (p *printer) beforeBlock(e Expr, least int) {
	if takesBraces(e) {
		p.inParentheses(e)
	} else {
		p.operand(e, least)
	}
	p.write(" ")
}

// takesBraces reports whether Hakorune would read braces after e as part of it, as it does in `N { … }`.
func takesBraces(e Expr) bool {
	switch e := e.(type) {
	case *Name:
		return e.Name == "check" || strings.IndexFunc(e.Name, unicode.IsUpper) == 0
	case *NewVariant:
		return true
	case *Unary:
		return takesBraces(e.Operand)
	case *Binary:
		return takesBraces(e.Right)
	case *Ternary:
		return takesBraces(e.Else)
	}
	return false
}

func (p *printer) expr(expr Expr) {
	switch e := expr.(type) {
	case *Literal:
		p.write(e.text())
	case *Name:
		p.write(e.Name)
	case *Me:
		p.write("me")
	case *Block:
		p.block(e)
	case *Assign:
		p.write("(")
		p.assign(e)
		p.write(")")
	case *Unary:
		p.write(e.Op)
		p.operand(e.Operand, unaryPrecedence)
	case *Binary:
		p.binary(e)
	case *Ternary:
		p.operand(e.Cond, ternaryPrecedence+1)
		p.write(" ? ")
		p.expr(e.Then)
		p.write(" : ")
		p.expr(e.Else)
	case *Call:
		if e.Extern {
			p.call("externcall "+quote(e.Name), e.Args)
		} else {
			p.call(e.Name, e.Args)
		}
	case *MethodCall:
		p.owner(e.Receiver, e.Optional)
		p.call(e.Name, e.Args)
	case *FieldOf:
		p.owner(e.Owner, e.Optional)
		p.write(e.Name)
	case *Index:
		p.operand(e.Owner, postfixPrecedence)
		p.write("[")
		p.expr(e.Key)
		p.write("]")
	case *New:
		p.call("new "+e.Box, e.Args)
	case *Array:
		p.write("[")
		p.exprs(e.Items)
		p.write("]")
	case *Map:
		p.write("%")
		p.entries(e.Entries, func(key string) string { return quote(key) + " => " })
	case *NewRecord:
		p.write(e.Record, " ")
		p.entries(e.Entries, fieldKey)
	case *With:
		p.operand(e.Base, postfixPrecedence)
		p.write(" with ")
		p.entries(e.Entries, fieldKey)
	case *NewVariant:
		p.call(e.Enum+"::"+e.Variant, e.Args)
	case *Check:
		p.write("check ", quote(e.Label), " ")
		p.entries(e.Entries, func(key string) string { return quote(key) + ": " })
	case *Match:
		p.match(e)
	}
}

func (p *printer) binary(e *Binary) {
	p.operand(e.Left, precedences[e.Op])
	p.write(" ", e.Op, " ")
	if e.Op == "&&" { // Hakorune's parser refuses `a && b & c`
		p.operand(e.Right, precedences["=="])
	} else {
		p.operand(e.Right, precedences[e.Op]+1)
	}
}

// owner writes what stands before a field or a method, and the dot.
func (p *printer) owner(e Expr, optional bool) {
	p.operand(e, postfixPrecedence)
	if optional {
		p.write("?")
	}
	p.write(".")
}

func (p *printer) call(callee string, args []Expr) {
	p.write(callee, "(")
	p.exprs(args)
	p.write(")")
}

func (p *printer) exprs(items []Expr) {
	for i, item := range items {
		if i > 0 {
			p.write(", ")
		}
		p.expr(item)
	}
}

func fieldKey(name string) string { return name + ": " }

func (p *printer) entries(entries []Entry, key func(string) string) {
	p.write("{")
	for i, entry := range entries {
		if i > 0 {
			p.write(", ")
		}
		p.write(key(entry.Key))
		p.expr(entry.Value)
	}
	p.write("}")
}

func (p *printer) match(e *Match) {
	p.write("match ")
	p.inParentheses(e.Subject)
	p.write(" ")
	p.braces(func() {
		for _, arm := range e.Arms {
			p.line(arm.pattern())
			if arm.Guard != nil {
				p.write(" if ")
				p.expr(arm.Guard)
			}
			p.write(" => ")
			p.expr(arm.Value)
			p.write(",")
		}
		if e.Default != nil {
			p.line("_ => ")
			p.expr(e.Default)
		}
	})
}

func (a *Arm) pattern() string {
	if a.Shape != nil {
		return a.Shape.text()
	}
	var texts []string
	for _, literal := range a.Literals {
		texts = append(texts, literal.text())
	}
	return strings.Join(texts, " | ")
}

func (s *Shape) text() string {
	text := s.Name + parenthesized(s.Bindings)
	if s.Enum != "" {
		return s.Enum + "::" + text
	}
	return text
}

// text spells a literal. The parser makes no negative ones, but a generator may.
func (l *Literal) text() string {
	switch {
	case l.Value.Type == mir.TypeString:
		return quote(l.Value.Text)
	case l.Value == mir.Int(math.MinInt64):
		return "(-9223372036854775807 - 1)"
	case l.Value.Type == mir.TypeFloat:
		digits := strconv.FormatFloat(l.Value.Float(), 'f', -1, 64)
		if !strings.Contains(digits, ".") {
			digits += ".0"
		}
		return digits
	}
	return l.Value.String() + l.Type
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`, "\r", `\r`, "\b", `\b`, "\f", `\f`)

func quote(text string) string { return `"` + escaper.Replace(text) + `"` }
