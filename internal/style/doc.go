// Package style has no code. Its test holds the rules of CONTRIBUTING.md for which the linter has no check.
package style
