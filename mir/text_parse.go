package mir

import (
	"errors"
	"slices"
	"strings"
)

// ParseText reads a module from the text form. It does not validate.
func ParseText(text string) (*Module, error) {
	p := textParser{m: &Module{}}
	for line := range strings.Lines(text) {
		p.lineScanner = lineScanner{line: line, rest: line, number: p.number + 1}
		if p.atEnd() {
			continue
		}
		p.statement()
		if !p.atEnd() {
			p.expected("the end of the line")
		}
		if p.err != nil {
			return nil, p.err
		}
	}
	if p.f != nil {
		p.fail("function %s has no closing }: is the file truncated?", p.f.Name)
	} else if len(p.m.Functions) == 0 {
		return nil, errors.New("no function: expected MIR as JSON or text")
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.m, nil
}

// MustParseText is ParseText for text that is part of a program; it panics on an error.
func MustParseText(text string) *Module {
	m, err := ParseText(text)
	if err != nil {
		panic(err)
	}
	return m
}

type textParser struct {
	lineScanner
	names
	m *Module
}

func (p *textParser) value() Value { return p.valueFor(p.id("%", "a value such as %1")) }

func (p *textParser) label() Label { return p.labelFor(p.id("b", "a block such as b1")) }

// values takes a list of values, and any comma after it.
func (p *textParser) values() []Value {
	var values []Value
	for more := p.peek("%"); more; more = p.accept(",") && p.peek("%") {
		values = append(values, p.value())
	}
	return values
}

func (p *textParser) arguments() []Value {
	p.expect("(")
	values := p.values()
	p.expect(")")
	return values
}

func (p *textParser) statement() {
	switch {
	case p.f == nil && p.accept("dialect"):
		if p.accept("unified") {
			p.m.Dialect = Unified
		} else if !p.accept("boxcall") {
			p.expected("boxcall or unified")
		}
	case p.f == nil && p.accept("box "):
		p.box()
	case p.f == nil && p.accept("table "):
		p.table()
	case p.f == nil:
		p.expect("func")
		p.names = newNames(&Function{Name: p.name()})
		p.f.Params = p.arguments()
		p.expect("{")
		p.m.Functions = append(p.m.Functions, p.f)
	case p.accept("}"):
		p.findMentions()
		p.f = nil
	case len(p.f.Blocks) == 0 || len(p.rest) > 1 && p.rest[0] == 'b' && strings.IndexByte(digits, p.rest[1]) >= 0:
		p.f.Blocks = append(p.f.Blocks, &Block{Label: p.label()})
		p.expect(":")
	default:
		block := p.f.Blocks[len(p.f.Blocks)-1]
		block.Instrs = append(block.Instrs, p.instr())
	}
}

func (p *textParser) box() {
	box := Box{Name: p.name()}
	p.list(func() {
		field := Field{Name: p.name()}
		if p.accept(":") {
			field.Type = p.name()
		}
		box.Fields = append(box.Fields, field)
	})
	p.m.Boxes = append(p.m.Boxes, box)
}

func (p *textParser) table() {
	table := Table{Name: p.name()}
	p.expect(":")
	table.Element = p.name()
	p.list(func() { table.Values = append(table.Values, p.integer()) })
	p.m.Tables = append(p.m.Tables, table)
}

func (p *textParser) instr() *Instr {
	in := &Instr{}
	start := p.rest
	if p.peek("%") {
		dst := p.value()
		if p.accept("=") && !strings.HasPrefix(p.rest, "=") {
			in.Dst = dst
		} else if p.err == nil {
			p.rest = start
		}
	}
	if p.peek("%") {
		p.infix(in)
	} else {
		p.keyworded(in)
	}
	if p.err != nil {
		return in
	}
	problem := ""
	switch {
	case !in.hasFittingDst() && in.Dst == NoValue:
		problem = "this instruction needs a result, as in %1 = …"
	case !in.hasFittingDst():
		problem = "this instruction has no result"
	case !in.hasFittingArgs():
		problem = "this instruction has the wrong number of operands"
	case !in.isWellFormed():
		problem = "a checked instruction takes +, -, * or >>, and a type such as u8"
	default:
		return in
	}
	p.rest = start
	p.fail("%s", problem)
	return in
}

// infix reads what starts with a value: a method call, binop or compare.
func (p *textParser) infix(in *Instr) {
	in.Args = []Value{p.value()}
	if p.accept(".") {
		in.Op, in.Name = OpMethod, p.name()
		in.Args = append(in.Args, p.arguments()...)
		return
	}
	symbol := p.span("+-*/&|^<>=!")
	if symbol == "" && p.peek("%") {
		symbol = "%"
	}
	in.Operator = operatorsByName[symbol]
	if in.Operator == NoOperator {
		p.expected("an operator or a method call")
	}
	p.accept(symbol)
	in.Op, in.Args = in.Operator.Op(), append(in.Args, p.value())
}

func (p *textParser) keyworded(in *Instr) {
	word := p.span(nameBytes)
	op := slices.IndexFunc(ops[:], func(info opInfo) bool { return info.keyword == word })
	switch {
	case word == "extern":
		in.Op, in.Extern = OpCall, true
	case operatorsByName[word].Op() == OpUnop:
		in.Op, in.Operator = OpUnop, operatorsByName[word]
	case slices.Contains(nopNames, word):
		in.Op, in.Name = OpNop, word
	case op >= 0 && Op(op) != OpBinop && Op(op) != OpCompare && Op(op) != OpUnop:
		in.Op = Op(op)
	default:
		p.expected("an instruction")
		return
	}
	p.accept(word)
	p.operands(in)
}

func (p *textParser) operands(in *Instr) {
	switch in.Op {
	case OpConst:
		in.Const = p.constant()
	case OpPhi:
		for more := p.peek("["); more; more = p.accept(",") {
			p.expect("[")
			v := p.value()
			p.expect(",")
			in.AddIncoming(v, p.label())
			p.expect("]")
		}
	case OpMethod:
		p.infix(in)
		if in.Op != OpMethod {
			p.fail("expected a method call after method")
		}
		in.ByCallee = true
	case OpNewBox, OpCall:
		if in.Op == OpCall && !in.Extern && p.peek("%") {
			in.Op, in.Args = OpCallValue, []Value{p.value()}
		} else {
			in.Name = p.name()
		}
		in.Args = append(in.Args, p.arguments()...)
	case OpChecked, OpCheckedCompare:
		op := in.Op
		p.infix(in)
		p.expect(",")
		in.Op, in.Name = op, p.name()
	case OpJump:
		in.Labels = []Label{p.label()}
	case OpBranch:
		in.Args, in.Labels = p.values(), []Label{p.label()}
		p.expect(",")
		in.Labels = append(in.Labels, p.label())
	case OpUnsupported:
		p.unsupported(in)
	default:
		in.Args = p.values()
		if in.Op.info().json.name != "" {
			in.Name = p.name()
		}
		if in.Op.hasVariant() {
			in.SetVariant(p.variant())
		}
	}
}

func (p *textParser) variant() Variant {
	p.expect(",")
	name := p.name()
	p.expect(",")
	return Variant{name, p.id("", "a tag")}
}

// unsupported reads the JSON that fills the rest of the line. A file may be
// older than the support for that instruction, which then gets its meaning.
func (p *textParser) unsupported(in *Instr) {
	p.atEnd()
	raw, _ := wellFormed([]byte(p.rest)) // if it is not, there are no fields, and so no op
	fields := new(splitter).object(raw, nil)
	if in.Dst != NoValue {
		fields = append(fields, member{"dst", jsonInt(p.f.ValueID(in.Dst))})
	}
	whole, err := wellFormed(objectOf(fields)) // fails on a second dst
	if err == nil {
		r := jsonReader{names: p.names, source: whole}
		read := r.instr(whole)
		if r.err == nil && read.Dst == in.Dst {
			*in, p.rest = *read, ""
			return
		}
	}
	p.expected("the JSON of an unsupported instruction, without its dst")
}
