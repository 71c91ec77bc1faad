package rt

// Arithmetic in an exact type, whose ints are those from least to most.

const greatestInt = -(signBit + 1)

// NeedRange traps unless a value is an int of the type.
//
//lir:inline
func NeedRange(least, most, tag, value word) {
	if tag != TagInt || value < least || value > most {
		trapRange()
	}
}

// overflow ends the run at a result that no int holds. Only a u64 has such values, if fitsUnsigned.
//
//lir:stops
func overflow(least, most word, fitsUnsigned bool, typeName word) {
	if least == 0 && most == greatestInt && fitsUnsigned {
		Unsupported(concat(concat(text("a "), typeName), text(" above the greatest int")))
	}
	trapRange()
}

// CheckedAdd is a + b, if an int holds that.
//
//lir:inline
func CheckedAdd(least, most, typeName, a, b word) word {
	sum := a + b
	if (a^sum)&(b^sum) < 0 {
		overflow(least, most, true, typeName)
	}
	return sum
}

// CheckedSub is a - b, if an int holds that.
//
//lir:inline
func CheckedSub(least, most, typeName, a, b word) word {
	difference := a - b
	if (a^b)&(a^difference) < 0 {
		overflow(least, most, false, typeName)
	}
	return difference
}

// CheckedMul is a * b, if an int holds that.
func CheckedMul(least, most, typeName, a, b word) word {
	if a == 0 || below(a|b, 1<<31) {
		return a * b
	}
	product := a * b
	wrapped := b == signBit
	if a != -1 {
		wrapped = product/a != b
	}
	if wrapped {
		overflow(least, most, divUnsigned(product, a) == b, typeName)
	}
	return product
}
