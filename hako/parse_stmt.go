package hako

import (
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

func (p *parser) block() *Block {
	defer p.ascendTo(p.depth)
	p.descend()
	block := &Block{Pos: p.expect("{")}
	for !p.accept("}") {
		block.Stmts = p.appendStatement(block.Stmts)
	}
	return block
}

// appendStatement reads one statement, which adds several if it is `local a, b`.
func (p *parser) appendStatement(stmts []Stmt) []Stmt {
	if p.skipRune() {
		return stmts
	}
	if p.at("using") {
		p.usings = append(p.usings, p.using())
		return stmts
	}
	if !p.accept("local") && !p.accept("@") {
		return append(stmts, p.statement())
	}
	for {
		head := p.fieldHead()
		local := &Local{Pos: head.Pos, Name: head.Name, Type: head.Type}
		if p.accept("=") {
			local.Value = p.declaredValue()
		}
		stmts = append(stmts, local)
		if local.Value != nil || !p.accept(",") {
			return stmts
		}
	}
}

func (p *parser) statement() Stmt {
	at := p.tok.Pos
	switch {
	case p.at("{"), p.accept("try"):
		return p.withCleanup(p.block())
	case p.accept("fini"), p.accept("cleanup"):
		p.descend() // the rest of the block is within it
		return &Fini{at, p.block()}
	case p.at("if"):
		return p.ifStatement()
	case p.accept("guard"):
		return p.guard(at)
	case p.accept("loop"), p.accept("while"), p.accept("for"):
		return p.loop(at)
	case p.accept("break"):
		return &Break{at}
	case p.accept("continue"):
		return &Continue{at}
	case p.accept("return"):
		if p.at("}") || p.tok.kind == endOfFile || p.tok.afterSemicolon {
			return &Return{Pos: at}
		}
		return &Return{at, p.expr()}
	case p.accept("print"):
		p.expect("(")
		value := p.expr()
		p.expect(")")
		return &PrintStmt{at, value}
	}
	return p.assignmentOrExpression(at)
}

func (p *parser) withCleanup(body *Block) Stmt {
	if !p.continues("cleanup") {
		return body
	}
	p.advance()
	return &Cleanup{body.Pos, body, p.block()}
}

func (p *parser) ifStatement() Stmt {
	at := p.expect("if")
	if p.accept("some") {
		return p.ifSome(at)
	}
	return &If{at, p.expr(), p.block(), p.elsePart()}
}

func (p *parser) elsePart() Stmt {
	defer p.ascendTo(p.depth)
	if !p.accept("else") {
		return nil
	}
	if !p.at("if") {
		return p.block()
	}
	p.descend()
	return p.ifStatement()
}

// ifSome reads the rest of `if some name = value { } else { }`, as a match that gives no value.
func (p *parser) ifSome(at Pos) *Block {
	pattern := &Shape{at, "Option", "Some", []string{p.name()}}
	p.expect("=")
	subject := p.expr()
	then := &Arm{Pos: at, Shape: pattern, Value: p.block()}
	otherwise := &Block{Pos: at}
	rest := p.elsePart()
	if rest != nil {
		otherwise.Stmts = []Stmt{rest}
	}
	match := &Match{at, subject, []*Arm{then}, otherwise}
	return &Block{at, []Stmt{&ExprStmt{at, match}, nullStatement(at)}}
}

func (p *parser) guard(at Pos) Stmt {
	if !p.accept("let") {
		cond := p.expr()
		p.expect("else")
		return &If{Pos: at, Cond: &Unary{at, "!", cond}, Then: p.block()}
	}
	pattern := p.shape()
	p.expect("=")
	value := p.expr()
	p.expect("else")
	return &GuardLet{at, pattern, value, p.block()}
}

func (p *parser) loop(at Pos) Stmt {
	if p.at("{") {
		return &Loop{at, &Literal{Pos: at, Value: mir.Bool(true)}, p.block()}
	}
	parenthesized := p.at("(") && p.peek(2).is("in")
	if !parenthesized && !p.peek(1).is("in") {
		return &Loop{at, p.expr(), p.block()}
	}
	p.accept("(")
	loop := &RangeLoop{Pos: at, Name: p.name()}
	p.expect("in")
	loop.From = p.binary(precedences["+"])
	p.expect("..")
	loop.To = p.binary(precedences["+"])
	if parenthesized {
		p.expect(")")
	}
	loop.Body = p.block()
	return loop
}

func (p *parser) assignmentOrExpression(at Pos) Stmt {
	target := p.expr()
	if !slices.ContainsFunc([]string{"=", "+=", "-=", "*=", "/="}, p.at) {
		return &ExprStmt{at, target}
	}
	if !isAssignable(target) {
		p.fail("only a variable, a field or an element can be assigned")
	}
	op := strings.TrimSuffix(p.advance().text, "=")
	return &Assign{at, target, op, p.expr()}
}

func isAssignable(target Expr) bool {
	switch target := target.(type) {
	case *Name, *Index:
		return true
	case *FieldOf:
		return !target.Optional
	}
	return false
}
