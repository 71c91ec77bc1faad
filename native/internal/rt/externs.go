package rt

// The externs but the hot helpers. The function for nyash.a.b_c is ExternABC. It
// takes the bits of a parameter that has one declared type, and else a tag and
// the bits. It gives its result as a method does.

// Absent is the tag of an optional argument that was not given.
const Absent = -1

var (
	environment word // a map
	madeHandle  word // 1 once an extern has given what Hakorune gives as an int
)

// NeedModelled stops unless the tag of an argument of the named extern has a bit in types.
//
//lir:inline
func NeedModelled(types, tag, name word) {
	if types>>tag&1 == 0 {
		unsupportedOn(name, text(" on "), tag)
	}
}

// ExternConsoleLog prints a line.
func ExternConsoleLog(tag, value word) {
	if tag != Absent {
		appendText(tag, value)
	}
	endLine(StandardOutput)
}

func diagnose(label, tag, value word) {
	if tag != Absent {
		label = Join(TagString, concat(label, text(" ")), TagString, TextOf(tag, value))
	}
	printError(label)
}

// ExternConsoleWarn prints a warning.
func ExternConsoleWarn(tag, value word) { diagnose(text("[warn]"), tag, value) }

// ExternConsoleError prints an error.
func ExternConsoleError(tag, value word) { diagnose(text("[error]"), tag, value) }

// ExternError prints an error, if it is given one.
func ExternError(tag, value word) {
	if tag != Absent {
		printError(message(text("Error: "), tag, value))
	}
}

func intOrZero(tag, value word) word { return pick(tag == TagInt, value, 0) }

// ExternExit ends the run.
//
//lir:stops
func ExternExit(tag, code word) {
	Finish(TagInt, intOrZero(tag, code))
	hostAbort()
}

// ExternPanic traps.
//
//lir:stops
func ExternPanic(tag, value word) {
	said := text("panic(")
	if tag != Absent {
		said = message(said, tag, value)
	}
	stop(EndTrapped, trapExtern, concat(said, text(")")))
}

// ExternEnvGet gives a variable, or null.
func ExternEnvGet(nameTag, name word) (word, word) {
	tag, value := lookupByText(environment, spell(nameTag, name))
	if tag < 0 {
		return TagNull, 0
	}
	return tag, value
}

// ExternEnvSet sets a variable.
func ExternEnvSet(nameTag, name, tag, value word) {
	setting := text("")
	if tag != TagNull {
		setting = spell(tag, value)
	}
	storeByText(environment, spell(nameTag, name), TagString, setting)
}

// ExternStringConcatHh joins two spellings.
func ExternStringConcatHh(aTag, a, bTag, b word) word { return message(spell(aTag, a), bTag, b) }

// ExternStringConcat3Hhh joins three.
func ExternStringConcat3Hhh(aTag, a, bTag, b, cTag, c word) word {
	return message(ExternStringConcatHh(aTag, a, bTag, b), cTag, c)
}

// ExternStringSubstringHii is substring.
func ExternStringSubstringHii(s, from, to word) word { return substring(s, from, to) }

// ExternStringSubstringConcatHhii is the substring of two spellings.
func ExternStringSubstringConcatHhii(aTag, a, bTag, b, from, to word) word {
	return substring(ExternStringConcatHh(aTag, a, bTag, b), from, to)
}

// ExternStringSubstringConcat3Hhhii is that of three.
func ExternStringSubstringConcat3Hhhii(aTag, a, bTag, b, cTag, c, from, to word) word {
	return substring(ExternStringConcat3Hhh(aTag, a, bTag, b, cTag, c), from, to)
}

// ExternStringSubstringLenHii is the length of a substring.
func ExternStringSubstringLenHii(tag, value, fromTag, from, toTag, to word) word {
	return StringLength(substring(spell(tag, value), intOrZero(fromTag, from), intOrZero(toTag, to)))
}

// ExternStringInsertHsi puts one string into another.
func ExternStringInsertHsi(s, middle, at word) word {
	front := concat(substring(s, 0, at), middle)
	return concat(front, substring(s, at, unlimited))
}

// ExternStringLenH is the length.
//
//lir:inline
func ExternStringLenH(s word) word { return StringLength(s) }

// ExternStringCharCodeAtH gives a byte, or -1.
func ExternStringCharCodeAtH(s, at word) word {
	if !below(at, StringLength(s)) {
		return -1
	}
	return loadByte(bytesOf(s, 0) + at)
}

// ExternStringIndexOfHh is indexOf.
func ExternStringIndexOfHh(s, part word) word { return searchAll(s, part, 0) }

// ExternStringLastIndexOfHh is lastIndexOf.
func ExternStringLastIndexOfHh(s, part word) word {
	return MethodLastIndexOf1(TagString, s, TagString, part)
}

// ExternStringContainsHh is contains.
func ExternStringContainsHh(s, part word) bool { return searchAll(s, part, 0) >= 0 }

// ExternStringEqHh is ==.
func ExternStringEqHh(a, b word) bool { return sameString(a, b) }

// ExternStringLtHh is <.
func ExternStringLtHh(a, b word) bool { return compareStrings(a, b) < 0 }

// ExternAnyLengthH gives the length, or 0.
func ExternAnyLengthH(tag, value word) word {
	if tag == TagString || tag == TagArray || tag == TagMap {
		return MethodLength0(tag, value)
	}
	return 0
}

// ExternAnyToStringH gives the text.
func ExternAnyToStringH(tag, value word) word { return TextOf(tag, value) }

// ExternAnyIsTypeH reports whether name is that of the value's box.
func ExternAnyIsTypeH(tag, value, name word) bool {
	own := text("BoolBox")
	switch tag {
	case TagNull:
		return false
	case TagInt:
		own = text("IntegerBox")
	case TagFloat:
		own = text("FloatBox")
	case TagString:
		own = text("StringBox")
	case TagArray:
		own = text("ArrayBox")
	case TagMap:
		own = text("MapBox")
	case TagBox:
		own = boxName(value)
	}
	return sameString(own, name)
}

// ExternBoxFromI64 gives the int.
func ExternBoxFromI64(n word) word { return n }
