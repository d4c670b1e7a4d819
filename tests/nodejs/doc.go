// Package nodejs tests the TypeScript SDKs as their users meet them: packed by npm, installed in an empty project,
// compiled, and run under Pulumi's mocks and on a real cluster. The programs are in testdata/project.
package nodejs
