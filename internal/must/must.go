// Package must is for tests' set-up, where there is no testing.T to fail: an error panics.
package must

// Get returns value unless there is an error.
func Get[T any](value T, err error) T {
	Succeed(err)
	return value
}

// Succeed panics with err unless it is nil.
func Succeed(err error) {
	if err != nil {
		panic(err)
	}
}
