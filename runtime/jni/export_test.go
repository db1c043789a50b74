package jni

// FunctionSlots is how many functions the table has room for.
const FunctionSlots = len(built.env) - reservedSlots

// FunctionNames lists the table's functions in order.
func FunctionNames() (names []string) {
	for _, r := range rows() {
		names = append(names, r.name)
	}
	return names
}
