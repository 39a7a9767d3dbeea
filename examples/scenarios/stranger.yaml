title: A stranger is refused, and a colleague is answered
chat:
  - {from: "666", say: hello, expect: silence}
  - {from: "1001", say: hello}
