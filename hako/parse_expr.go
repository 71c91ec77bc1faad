package hako

import (
	"slices"
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

// precedences holds the binary operators, which all group to the left. Unlike in C, shifts bind tighter than sums.
var precedences = map[string]int{
	"??": 1, "||": 2, "&&": 3, "|": 4, "^": 5, "&": 6, "==": 7, "!=": 7, "<": 8, "<=": 8, ">": 8, ">=": 8,
	"+": 9, "-": 9, "<<": 10, ">>": 10, "*": 11, "/": 11, "%": 11,
}

const (
	ternaryPrecedence = 0
	unaryPrecedence   = 12
	postfixPrecedence = 13
)

func (p *parser) expr() Expr { return p.exprIn(false) }

// declaredValue reads the value of a declaration, and leaves a cleanup after it.
func (p *parser) declaredValue() Expr { return p.exprIn(true) }

// lastOperand reads an expression that ends the enclosing one.
func (p *parser) lastOperand() Expr { return p.exprIn(p.inDeclaration) }

func (p *parser) exprIn(declaration bool) Expr {
	outer := p.inDeclaration
	p.inDeclaration = declaration
	defer func() { p.inDeclaration = outer }()
	defer p.ascendTo(p.depth)
	p.descend()
	value := p.ternary()
	for p.accept("|>") {
		p.descend()
		value = p.pipe(value)
	}
	if p.at("..") {
		p.unsupported("a range outside a loop's head")
	}
	return value
}

// pipe reads what follows `value |>`: a call that takes the value first.
func (p *parser) pipe(value Expr) Expr {
	switch callee := p.postfix().(type) {
	case *Name:
		return &Call{Pos: callee.Pos, Name: callee.Name, Args: []Expr{value}}
	case *FieldOf:
		return &MethodCall{callee.Pos, callee.Owner, callee.Name, []Expr{value}, callee.Optional}
	case *Call:
		callee.Args = slices.Insert(callee.Args, 0, value)
		return callee
	case *MethodCall:
		callee.Args = slices.Insert(callee.Args, 0, value)
		return callee
	}
	p.fail("a call must follow |>")
	return nil
}

func (p *parser) ternary() Expr {
	cond := p.binary(ternaryPrecedence + 1)
	if !p.at("?") {
		return cond
	}
	next := p.peek(1)
	if next.is(")") || next.is(",") || next.is("}") || next.is("local") || next.is("return") {
		p.unsupported("the postfix ?")
	}
	at := p.advance().Pos
	then := p.expr()
	p.expect(":")
	return &Ternary{at, cond, then, p.lastOperand()}
}

// binary reads operands joined by operators of at least that precedence.
func (p *parser) binary(least int) Expr {
	defer p.ascendTo(p.depth)
	left := p.unary()
	for p.tok.kind == symbol && !p.tok.afterSemicolon && precedences[p.tok.text] >= least {
		p.descend()
		op := p.advance()
		left = &Binary{op.Pos, op.text, left, p.binary(precedences[op.text] + 1)}
	}
	return left
}

func (p *parser) unary() Expr {
	defer p.ascendTo(p.depth)
	switch {
	case p.at("match"):
		return p.match()
	case p.at("-"), p.at("!"), p.at("~"):
		p.descend()
		op := p.advance()
		return &Unary{op.Pos, op.text, p.unary()}
	}
	return p.postfix()
}

func (p *parser) postfix() Expr {
	defer p.ascendTo(p.depth)
	value := p.primary()
	for {
		at := p.tok.Pos
		switch {
		case p.continues("."), p.continues("?."):
			value = p.selection(value)
		case p.continues("["):
			p.advance()
			value = &Index{at, value, p.expr()}
			p.expect("]")
		case p.continues("with") && p.opensFields(1):
			p.advance()
			value = &With{at, value, p.recordEntries()}
		case p.continues("("):
			p.unsupported("calling a value")
		case p.continues("cleanup") && !p.inDeclaration:
			return p.protected(value)
		default:
			return value
		}
		p.descend()
	}
}

// protected reads the cleanup after an expression. It runs at once, and the whole gives null.
func (p *parser) protected(value Expr) Expr {
	at := value.Position()
	body := &Block{at, []Stmt{&ExprStmt{at, value}}}
	return &Block{at, []Stmt{p.withCleanup(body), nullStatement(at)}}
}

func nullStatement(at Pos) Stmt { return &ExprStmt{at, &Literal{Pos: at}} }

// selection reads a dot and the field or call after it.
func (p *parser) selection(owner Expr) Expr {
	optional := p.advance().is("?.")
	at := p.tok.Pos
	name := p.word()
	if !p.continues("(") {
		return &FieldOf{at, owner, name, optional}
	}
	return &MethodCall{at, owner, name, p.arguments(), optional}
}

func (p *parser) arguments() []Expr {
	p.expect("(")
	return list(p, ")", p.expr)
}

func (p *parser) primary() Expr {
	at := p.tok.Pos
	switch {
	case p.tok.kind == identifier:
		return p.afterName(at, p.advance().text)
	case p.accept("me"):
		return &Me{at}
	case p.accept("("):
		return p.parenthesized()
	case p.accept("new"):
		box := p.name()
		p.typeArguments()
		return &New{at, box, p.arguments()}
	case p.accept("["):
		return &Array{at, list(p, "]", p.expr)}
	case p.accept("%{"):
		return &Map{at, list(p, "}", p.mapEntry)}
	case p.at("{"):
		if p.peek(2).is(":") && p.peek(1).kind == quoted {
			p.fail(`a map is written %%{"key" => value}`)
		}
		return p.block()
	case p.accept("none"):
		return &NewVariant{at, "Option", "None", nil}
	case p.accept("some"):
		return &NewVariant{at, "Option", "Some", []Expr{p.lastOperand()}}
	}
	return p.literal("an expression")
}

func (p *parser) parenthesized() Expr {
	var value Expr
	if p.tok.kind == identifier && p.peek(1).is("=") {
		target := &Name{p.tok.Pos, p.tok.text}
		p.advance()
		p.advance()
		value = &Assign{target.Pos, target, "", p.expr()}
	} else {
		value = p.expr()
	}
	p.expect(")")
	return value
}

func (p *parser) afterName(at Pos, name string) Expr {
	switch {
	case p.tok.afterSemicolon:
	case p.at("("):
		return &Call{Pos: at, Name: name, Args: p.arguments()}
	case p.accept("::"):
		variant := &NewVariant{Pos: at, Enum: name, Variant: p.word()}
		if p.continues("(") {
			variant.Args = p.arguments()
		}
		return variant
	case name == "externcall" && p.tok.kind == quoted:
		return &Call{at, p.advance().text, p.arguments(), true}
	case name == "check" && (p.tok.kind == quoted || p.at("{")):
		return p.check(at)
	case p.opensFields(0):
		return &NewRecord{at, name, p.recordEntries()}
	}
	return &Name{at, name}
}

// opensFields reports whether `{ name:` stands n tokens ahead, which no block starts with.
func (p *parser) opensFields(n int) bool {
	return p.peek(n).is("{") && p.peek(n+1).kind == identifier && p.peek(n+2).is(":")
}

func (p *parser) recordEntries() []Entry {
	p.expect("{")
	return list(p, "}", func() Entry {
		key := p.name()
		p.expect(":")
		return Entry{key, p.expr()}
	})
}

func (p *parser) mapEntry() Entry {
	key := p.expectKind(quoted, "a string as the key")
	p.expect("=>")
	return Entry{key, p.expr()}
}

func (p *parser) check(at Pos) *Check {
	check := &Check{Pos: at}
	if p.tok.kind == quoted {
		check.Label = p.advance().text
	}
	p.expect("{")
	check.Entries = list(p, "}", func() Entry {
		label := ""
		if p.tok.kind == quoted && p.peek(1).is(":") {
			label = p.advance().text
			p.advance()
		}
		return Entry{label, p.expr()}
	})
	return check
}

func (p *parser) literal(wanted string) *Literal {
	literal := &Literal{Pos: p.tok.Pos}
	switch {
	case p.tok.kind == quoted:
		literal.Value = mir.String(p.tok.text)
	case p.tok.kind == number:
		literal.Value, literal.Type = p.number()
	case p.at("true"), p.at("false"):
		literal.Value = mir.Bool(p.at("true"))
	case p.at("null"), p.at("void"):
	default:
		p.expected(wanted)
	}
	p.advance()
	return literal
}

func (p *parser) number() (value mir.Const, suffix string) {
	text := p.tok.text
	if strings.Contains(text, ".") {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil {
			p.fail("%s is too large for a float", p.tok)
		}
		return mir.Float(x), ""
	}
	suffix = strings.TrimLeft(text, "0123456789")
	n, err := strconv.ParseInt(text[:len(text)-len(suffix)], 10, 64)
	exact, isExact := mir.IntTypeNamed(suffix)
	switch {
	case suffix != "" && !isExact:
		p.fail("%s is no number: ints are decimal, and floats have a point and no exponent", p.tok)
	case err != nil, isExact && !exact.Holds(n):
		p.fail("%s is too large for its type", p.tok)
	}
	return mir.Int(n), suffix
}

func (p *parser) match() *Match {
	match := &Match{Pos: p.expect("match")}
	match.Subject = p.expr()
	p.expect("{")
	for !p.accept("}") {
		if match.Default == nil && p.accept("_") {
			match.Default = p.armValue()
		} else {
			match.Arms = append(match.Arms, p.arm())
		}
		p.accept(",")
	}
	return match
}

func (p *parser) arm() *Arm {
	arm := &Arm{Pos: p.tok.Pos}
	if p.tok.kind == identifier && !p.at("_") {
		arm.Shape = p.shape()
	} else {
		for more := true; more; more = p.accept("|") {
			arm.Literals = append(arm.Literals, p.literal("a pattern"))
		}
	}
	if p.accept("if") {
		arm.Guard = p.expr()
	}
	arm.Value = p.armValue()
	return arm
}

func (p *parser) armValue() Expr {
	p.expect("=>")
	switch {
	case p.at("{"):
		return p.block()
	case p.at("print"):
		return &Block{p.tok.Pos, []Stmt{p.statement()}}
	}
	return p.expr()
}

func (p *parser) shape() *Shape {
	shape := &Shape{Pos: p.tok.Pos}
	shape.Name = p.name()
	if p.accept("::") {
		shape.Enum, shape.Name = shape.Name, p.name()
	}
	if p.accept("(") {
		shape.Bindings = list(p, ")", p.name)
	}
	return shape
}
