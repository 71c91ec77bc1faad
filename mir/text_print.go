package mir

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Text returns the module in the text form, which holds its meaning but not its hints.
func (m *Module) Text() string {
	var text strings.Builder
	if m.Dialect == Unified {
		text.WriteString("dialect unified\n\n")
	}
	declarations := m.text()
	text.WriteString(declarations)
	for i, f := range m.Functions {
		if i > 0 || declarations != "" {
			text.WriteByte('\n')
		}
		text.WriteString("func " + nameText(f.Name) + "(" + f.valuesText(f.Params) + ") {\n")
		for _, block := range f.Blocks {
			text.WriteString(f.labelText(block.Label) + ":\n")
			for _, in := range block.Instrs {
				text.WriteString("  " + f.InstrText(in) + "\n")
			}
		}
		text.WriteString("}\n")
	}
	return text.String()
}

func (d Declarations) text() string {
	var text strings.Builder
	for _, box := range d.Boxes {
		fields := make([]string, len(box.Fields))
		for i, field := range box.Fields {
			fields[i] = nameText(field.Name)
			if field.Type != "" {
				fields[i] += ": " + nameText(field.Type)
			}
		}
		text.WriteString("box " + nameText(box.Name) + "(" + strings.Join(fields, ", ") + ")\n")
	}
	for _, table := range d.Tables {
		values := make([]string, len(table.Values))
		for i, n := range table.Values {
			values[i] = strconv.FormatInt(n, 10)
		}
		text.WriteString("table " + nameText(table.Name) + ": " + nameText(table.Element) + "(" + strings.Join(values, ", ") + ")\n")
	}
	return text.String()
}

// otherParts lists what follows the operands of an op that has jsonKeys.
func (f *Function) otherParts(in *Instr) []string {
	var parts []string
	if in.Op.info().json.name != "" {
		parts = append(parts, nameText(in.Name))
	}
	if in.Op.hasVariant() {
		parts = append(parts, nameText(in.Variant().Name), strconv.FormatInt(in.Variant().Tag, 10))
	}
	for _, label := range in.Labels {
		parts = append(parts, f.labelText(label))
	}
	return parts
}

var bareName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_./]*$`)

func nameText(name string) string {
	if bareName.MatchString(name) {
		return name
	}
	return strconv.Quote(name)
}

func (f *Function) valueText(v Value) string { return "%" + strconv.FormatInt(f.ValueID(v), 10) }

func (f *Function) labelText(l Label) string { return "b" + strconv.FormatInt(f.BlockID(l), 10) }

// valuesText lists values, and then more, with commas.
func (f *Function) valuesText(values []Value, more ...string) string {
	texts := make([]string, len(values), len(values)+len(more))
	for i, v := range values {
		texts[i] = f.valueText(v)
	}
	return strings.Join(append(texts, more...), ", ")
}

// InstrText returns one instruction of f in the text form.
func (f *Function) InstrText(in *Instr) string {
	if in.Dst == NoValue {
		return f.operationText(in)
	}
	return f.valueText(in.Dst) + " = " + f.operationText(in)
}

func (f *Function) operationText(in *Instr) string {
	keyword, operands := in.Op.String(), ""
	switch in.Op {
	case OpConst:
		operands = in.Const.String()
	case OpBinop, OpCompare:
		return f.valueText(in.Args[0]) + " " + in.Operator.String() + " " + f.valueText(in.Args[1])
	case OpChecked, OpCheckedCompare:
		operands = f.valueText(in.Args[0]) + " " + in.Operator.String() + " " + f.valuesText(in.Args[1:], in.Name)
	case OpUnop:
		keyword, operands = in.Operator.String(), f.valuesText(in.Args)
	case OpPhi:
		inputs := make([]string, len(in.Args))
		for i, v := range in.Args {
			inputs[i] = "[" + f.valueText(v) + ", " + f.labelText(in.Labels[i]) + "]"
		}
		operands = strings.Join(inputs, ", ")
	case OpNewBox, OpCall:
		if in.Extern {
			keyword = "extern"
		}
		operands = nameText(in.Name) + "(" + f.valuesText(in.Args) + ")"
	case OpCallValue:
		operands = f.valueText(in.Args[0]) + "(" + f.valuesText(in.Args[1:]) + ")"
	case OpMethod:
		operands = f.valueText(in.Args[0]) + "." + nameText(in.Name) + "(" + f.valuesText(in.Args[1:]) + ")"
		if !in.ByCallee {
			return operands
		}
	case OpNop:
		keyword, operands = in.Name, f.valuesText(in.Args)
	case OpUnsupported:
		w := jsonWriter{f: f}
		w.op(in.origin.opName)
		fields := objectOf(in.origin.hints)
		_ = fields.Format(jsontext.ReorderRawObjects(true)) // the order of keys means nothing, so it must not show as a change
		if len(in.origin.hints) > 0 {
			w.raw(",")
		}
		operands = string(w.out) + string(fields[1:])
	default:
		operands = f.valuesText(in.Args, f.otherParts(in)...)
	}
	if operands == "" {
		return keyword
	}
	return keyword + " " + operands
}
