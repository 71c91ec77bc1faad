package mir

// Builder appends instructions to the blocks of a function.
type Builder struct {
	Func *Function
	// Block is where instructions go. Set it to move elsewhere.
	Block *Block

	instrs slab[Instr]
	lists  slab[*Instr]
	args   slab[Value]
	labels slab[Label]
}

// NewFunction starts a function with that many parameters, and returns a
// builder at its entry block.
func NewFunction(name string, params int) *Builder {
	f := &Function{Name: name}
	for range params {
		f.Params = append(f.Params, f.NewValue())
	}
	return &Builder{Func: f, Block: f.NewBlock()}
}

// Effect appends an instruction that defines nothing, and returns it to be filled in.
func (b *Builder) Effect(op Op, name string, args ...Value) *Instr {
	in := &b.instrs.take(1)[0]
	in.Op, in.Name, in.Args = op, name, b.args.copyOf(args)
	if b.Block.Instrs == nil {
		b.Block.Instrs = b.lists.take(4)[:0]
	}
	b.Block.Instrs = append(b.Block.Instrs, in)
	return in
}

// Define appends an instruction with a new Dst, and returns it to be filled in.
func (b *Builder) Define(op Op, name string, args ...Value) *Instr {
	in := b.Effect(op, name, args...)
	in.Dst = b.Func.NewValue()
	return in
}

// Const appends a constant.
func (b *Builder) Const(c Const) Value {
	in := b.Define(OpConst, "")
	in.Const = c
	return in.Dst
}

// Int appends an int constant.
func (b *Builder) Int(n int64) Value { return b.Const(Int(n)) }

// Copy appends a copy.
func (b *Builder) Copy(src Value) Value { return b.Define(OpCopy, "", src).Dst }

// Apply appends the binop, compare or unop that the operator belongs to.
func (b *Builder) Apply(operator Operator, args ...Value) Value {
	in := b.Define(operator.Op(), "", args...)
	in.Operator = operator
	return in.Dst
}

// Select appends a select.
func (b *Builder) Select(cond, then, otherwise Value) Value {
	return b.Define(OpSelect, "", cond, then, otherwise).Dst
}

// Phi appends a phi without inputs; AddIncoming gives it some.
func (b *Builder) Phi() *Instr {
	phi := b.Define(OpPhi, "")
	phi.Args, phi.Labels = b.args.take(2)[:0], b.labels.take(2)[:0]
	return phi
}

// AddIncoming gives a phi its input for the block pred.
func (in *Instr) AddIncoming(v Value, pred Label) {
	in.Args, in.Labels = append(in.Args, v), append(in.Labels, pred)
}

// NewBox appends a newbox.
func (b *Builder) NewBox(name string, args ...Value) Value {
	return b.Define(OpNewBox, name, args...).Dst
}

// Method appends a method call; the first argument is the receiver.
func (b *Builder) Method(name string, args ...Value) Value {
	return b.Define(OpMethod, name, args...).Dst
}

// Call appends a call of one of the module's functions.
func (b *Builder) Call(name string, args ...Value) Value {
	return b.Define(OpCall, name, args...).Dst
}

// Extern appends a call of a helper.
func (b *Builder) Extern(name string, args ...Value) Value {
	in := b.Define(OpCall, name, args...)
	in.Extern = true
	return in.Dst
}

// Print appends a print.
func (b *Builder) Print(v Value) { b.Effect(OpCall, Print, v).Extern = true }

// Jump ends the block with a jump.
func (b *Builder) Jump(to Label) { b.Effect(OpJump, "").Labels = b.labels.copyOf([]Label{to}) }

// Branch ends the block with a branch.
func (b *Builder) Branch(cond Value, then, otherwise Label) {
	b.Effect(OpBranch, "", cond).Labels = b.labels.copyOf([]Label{then, otherwise})
}

// Ret ends the block by returning v, or nothing if v is NoValue.
func (b *Builder) Ret(v Value) {
	if v == NoValue {
		b.Effect(OpRet, "")
		return
	}
	b.Effect(OpRet, "", v)
}
