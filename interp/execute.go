package interp

import (
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// invoke calls a function of the module. A missing argument is null, and extra ones are ignored.
func (m *machine) invoke(f *function, args []value) value {
	if m.depth == outcome.MaxCallDepth {
		trap(outcome.TrapDepth, "calls nested deeper than %d", outcome.MaxCallDepth)
	}
	if f.blocks == nil {
		m.prepare(f)
	}
	regs := m.frame(f.NumValues())
	for i, param := range f.Params {
		regs[param] = null
		if i < len(args) {
			regs[param] = args[i]
		}
		m.observe(f, param, regs)
	}
	m.depth++
	result := m.execute(f, regs)
	m.depth--
	return result
}

func (m *machine) frame(size int) []value {
	if m.depth == len(m.frames) {
		m.frames = append(m.frames, nil)
	}
	if len(m.frames[m.depth]) < size {
		m.allocate(size * valueBytes)
		m.frames[m.depth] = make([]value, size)
	}
	return m.frames[m.depth]
}

// execute runs a function's blocks until one returns.
func (m *machine) execute(f *function, regs []value) value {
	label := f.Blocks[0].Label
	for {
		b, from := &f.blocks[label], label
		m.spend(len(b.instrs))
		for i, in := range b.instrs {
			site := &b.sites[i]
			site.Runs++
			switch in.Op {
			case mir.OpPhi, mir.OpNop: // phis took effect on entering the block
			case mir.OpCopy:
				regs[in.Dst] = regs[in.Args[0]]
			case mir.OpConst:
				regs[in.Dst] = constant(&in.Const, site)
			case mir.OpBinop:
				regs[in.Dst] = m.binop(in.Operator, regs[in.Args[0]], regs[in.Args[1]])
			case mir.OpCompare:
				regs[in.Dst] = boolValue(m.compare(in.Operator, regs[in.Args[0]], regs[in.Args[1]]))
			case mir.OpJump:
				label = in.Labels[0]
			case mir.OpBranch:
				if label = in.Labels[1]; truth(regs[in.Args[0]]) {
					label = in.Labels[0]
				}
			case mir.OpRet:
				if len(in.Args) == 0 {
					return null
				}
				return regs[in.Args[0]]
			default:
				regs[in.Dst] = m.evaluate(in, site, regs) // a result that nothing names lands in NoValue
			}
			m.observe(f, in.Dst, regs)
		}
		m.enter(f.blocks[label].phis, from, regs)
	}
}

func (m *machine) observe(f *function, v mir.Value, regs []value) {
	if m.Observe != nil && v != mir.NoValue {
		m.Observe(f.position, v, regs[v].asConst())
	}
}

// enter gives a block's phis their inputs, all at once.
func (m *machine) enter(phis []*mir.Instr, from mir.Label, regs []value) {
	inputs := m.scratch[:0]
	for _, phi := range phis {
		inputs = append(inputs, regs[phi.Incoming(from)])
	}
	for i, phi := range phis {
		regs[phi.Dst] = inputs[i]
	}
	if cap(inputs) > cap(m.scratch) {
		m.scratch = inputs
	}
}

func constant(c *mir.Const, site *site) value {
	if c.Type != mir.TypeString {
		return value{typ: c.Type, bits: c.Bits}
	}
	if site.text == nil {
		site.text = &object{text: c.Text}
	}
	return value{typ: mir.TypeString, object: site.text}
}

// evaluate runs any instruction that execute does not.
func (m *machine) evaluate(in *mir.Instr, site *site, regs []value) value {
	args := m.scratch[:0]
	for _, arg := range in.Reads() {
		args = append(args, regs[arg])
	}
	if cap(args) > cap(m.scratch) {
		m.scratch = args
	}
	switch in.Op {
	case mir.OpUnop:
		return unop(in.Operator, args[0])
	case mir.OpSelect:
		if args[0].typ != mir.TypeNull && truth(args[0]) {
			return args[1]
		}
		return args[2]
	case mir.OpNewBox:
		return m.newBox(in.Name, args)
	case mir.OpFieldGet:
		return fieldsOf(args[0]).entries[in.Name]
	case mir.OpFieldSet:
		m.store(fieldsOf(args[0]), in.Name, args[1])
		return null
	case mir.OpTypeCheck:
		return boolValue(args[0].is(in.Name))
	case mir.OpTypeCast:
		if !args[0].is(in.Name) {
			trap(outcome.TrapType, "cannot cast %s to %s", args[0].typ, in.Name)
		}
		return args[0]
	case mir.OpMethod:
		return m.method(in, site, args[0], args[1:])
	case mir.OpCall:
		if site.target == nil {
			site.target = m.resolve(in.Name)
		}
		return m.call(site.target, in.Name, args)
	case mir.OpCallValue:
		if args[0].typ != mir.TypeString {
			trap(outcome.TrapType, "cannot call %s", args[0].typ)
		}
		m.spendOn(len(args[0].text))
		return m.call(m.resolve(args[0].text), args[0].text, args[1:])
	default:
		halt(outcome.Unsupported, in.Name)
		return null
	}
}

func (m *machine) newBox(name string, args []value) value {
	switch name {
	case mir.StringBox, mir.IntegerBox:
		if len(args) == 0 {
			return null
		}
		return args[0]
	case mir.ArrayBox:
		return m.newArray(nil)
	}
	m.allocate(objectBytes)
	if name == mir.MapBox {
		return value{typ: mir.TypeMap, object: &object{}}
	}
	return value{typ: mir.TypeBox, object: &object{text: name}}
}

func fieldsOf(v value) *object {
	if v.typ != mir.TypeBox {
		trap(outcome.TrapType, "%s has no fields", v.typ)
	}
	return v.object
}

// target is what a called name stands for; nothing at all if it is unsupported.
type target struct {
	prints   bool
	function *function
	helper   *helper
}

func (m *machine) resolve(name string) *target {
	return &target{mir.IsPrint(name), m.byName[name], helpers[name]}
}

func (m *machine) call(to *target, name string, args []value) value {
	switch {
	case to.prints:
		if len(args) != 1 {
			trap(outcome.TrapExtern, "%s takes 1 argument, not %d", name, len(args))
		}
		m.print(m.text(args[0]))
	case to.function != nil:
		return m.invoke(to.function, args)
	case to.helper != nil:
		return m.callHelper(to.helper, name, args)
	default:
		halt(outcome.Unsupported, name)
	}
	return null
}
