// Package typescript tests the TypeScript SDKs as their users meet them: packed by npm, installed in an empty project,
// compiled, and run under Pulumi's mocks. The programs are in testdata/project.
package typescript
