package interp

import (
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// execute runs a function's blocks until one returns.
func (m *machine) execute(fr *frame) value {
	f, regs, label := fr.function, fr.regs, fr.label
	for {
		b, from := &f.blocks[label], label
		fr.label, fr.index = label, 0
		m.spend(len(b.instrs))
		for i, in := range b.instrs {
			site := &b.sites[i]
			site.Runs++
			fr.index = i
			switch in.Op {
			case mir.OpPhi, mir.OpDebug: // phis took effect on entering the block
			case mir.OpNop:
				if m.hasWeak && in.Name == mir.ReleaseStrong {
					m.release(fr, in.Args)
				}
			case mir.OpCopy:
				regs[in.Dst] = regs[in.Args[0]]
			case mir.OpConst:
				regs[in.Dst] = constant(&in.Const, site)
			case mir.OpBinop:
				regs[in.Dst] = m.binop(in.Operator, regs[in.Args[0]], regs[in.Args[1]])
			case mir.OpCompare:
				if m.Compared != nil {
					m.Compared(regs[in.Args[0]].asConst(), regs[in.Args[1]].asConst())
				}
				regs[in.Dst] = boolValue(m.compare(in.Operator, regs[in.Args[0]], regs[in.Args[1]]))
				site.Gave |= GaveNothing >> regs[in.Dst].bits
			case mir.OpJump:
				label = in.Labels[0]
			case mir.OpBranch:
				taken := truth(regs[in.Args[0]])
				if m.Steer != nil {
					taken = m.Steer(in, taken)
				}
				arm := 1
				if taken {
					arm = 0
				}
				label = in.Labels[arm]
				site.Arms |= 1 << arm
			case mir.OpRet:
				if len(in.Args) == 0 {
					return null
				}
				return regs[in.Args[0]]
			default:
				regs[in.Dst] = m.evaluate(in, site, regs) // a result that nothing names lands in NoValue
				site.Gave |= answerOf(regs[in.Dst])
			}
			if m.watching {
				m.watch(fr, in)
			}
		}
		m.enter(f.blocks[label].phis, from, regs)
	}
}

// defined is told of each value that gets defined, while the machine is watching.
func (m *machine) defined(fr *frame, v mir.Value) {
	if m.hasWeak {
		fr.released[v] = false
	}
	if m.Observe != nil {
		m.Observe(fr.function.position, v, fr.regs[v].asConst())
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
	site.resolve()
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
	case mir.OpChecked:
		return checked(in.Operator, in.Name, args[0], args[1])
	case mir.OpCheckedCompare:
		return m.checkedCompare(in.Operator, in.Name, args[0], args[1])
	case mir.OpNewBox:
		return m.newBox(in.Name, args)
	case mir.OpFieldGet:
		return m.readField(args[0], in.Name)
	case mir.OpFieldSet:
		m.checkField(args[0], in.Name, args[1])
		m.writeField(args[0], in.Name, args[1])
		return null
	case mir.OpTypeCheck:
		return boolValue(args[0].is(in.Name, site))
	case mir.OpTypeCast:
		if !args[0].is(in.Name, site) {
			trap(outcome.TrapType, "cannot cast %s to %s", args[0].typ, in.Name)
		}
		return args[0]
	case mir.OpMethod:
		m.site = site
		return m.method(in.Name, args[0], args[1:])
	case mir.OpCall:
		site.resolve()
		if site.target == nil {
			site.target = m.targetOf(m.symbols.Callee(in))
		}
		return m.call(site.target, in.Name, args)
	case mir.OpCallValue:
		return m.callValue(args[0], args[1:])
	case mir.OpVariantMake:
		return m.makeVariant(in, args)
	case mir.OpVariantTag:
		return variantTag(in.Name, args[0])
	case mir.OpVariantProject:
		return variantPayload(in, args[0])
	case mir.OpStaticLoad:
		return m.staticLoad(in.Name, args[0])
	case mir.OpWeakNew:
		return newWeak(args[0])
	case mir.OpWeakLoad:
		return m.strengthen(args[0])
	default:
		return unsupported(in.Name)
	}
}
