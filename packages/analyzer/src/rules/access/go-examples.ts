import type { RuleExample } from '../../rule-description.js';

const MIDDLEWARE = `func signedIn(c *gin.Context) {
	var user User
	if db.First(&user, "token = ?", c.GetHeader("Authorization")).Error != nil {
		c.AbortWithStatus(401)
		return
	}
	c.Set("user", user)
}`;

const ADMIN = `func admin(c *gin.Context) {
	if !c.MustGet("user").(User).IsAdmin {
		c.AbortWithStatus(403)
	}
}`;

const NOTE = `type Note struct {
	ID, UserID uint
	Text       string
}`;

/** A Gin application with these lines in `main`. Its middleware are `signedIn` and `admin`. */
export function ginProgram(routes: string): string {
  const lines = routes.split('\n').map((line) => `\t${line}\n`);
  return [
    'package main',
    'import (\n\t"github.com/gin-gonic/gin"\n\t"gorm.io/gorm"\n)',
    'var db *gorm.DB',
    'type User struct {\n\tID          uint\n\tName, Token string\n\tIsAdmin     bool\n}',
    ...(routes.includes('Note') ? [NOTE] : []),
    MIDDLEWARE,
    ...(/\badmin[,)]/.test(routes) ? [ADMIN] : []),
    `func main() {\n\tr := gin.Default()\n${lines.join('')}\tr.Run()\n}`,
  ].join('\n\n');
}

/** Two such applications, which differ in one piece of their routes. */
export function ginExample(
  routes: (piece: string) => string,
  buggy: string,
  fixed: string,
): RuleExample {
  return { file: 'main.go', buggy: ginProgram(routes(buggy)), fixed: ginProgram(routes(fixed)) };
}
