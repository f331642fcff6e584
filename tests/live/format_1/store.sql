-- What release 0.1.0 stored of feed.jsonl, but for the file's path and the cached counts. Never edit.
PRAGMA application_id = 1297306957;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE aliases (
    feed TEXT NOT NULL,
    alias TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (feed, alias)
) WITHOUT ROWID;
CREATE TABLE cache_copies (
    post INTEGER PRIMARY KEY, copy_group INTEGER NOT NULL, flaws INTEGER NOT NULL, time INTEGER
);
INSERT INTO "cache_copies" VALUES(0,6134878719348732662,130968,1773165600000000);
INSERT INTO "cache_copies" VALUES(1,6134878719348732662,130969,1773165660000000);
INSERT INTO "cache_copies" VALUES(2,3406745566632513408,130960,1773165720000000);
INSERT INTO "cache_copies" VALUES(3,6169256351178103055,131044,NULL);
CREATE TABLE cache_counts (made_by TEXT, checkpoint BLOB);
CREATE TABLE deleted (fingerprint BLOB PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "deleted" VALUES(X'4C9FCCE148C0DAA3E9F63803');
CREATE TABLE posts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT,
    text TEXT NOT NULL,
    time INTEGER,
    author TEXT,
    url TEXT,
    language TEXT,
    source TEXT,
    version INTEGER,
    fingerprint BLOB NOT NULL UNIQUE
);
INSERT INTO "posts" VALUES(1,'1900000000000000001','Quay Road is shut at the old bridge after the flood',1773165600000000,'tess','https://x.com/tess/status/1900000000000000001',NULL,NULL,51,X'457E60E8848E4DD9142CF6D5');
INSERT INTO "posts" VALUES(2,'1900000000000000002','RT @tess: Quay Road is shut at the old bridge after the flood',1773165660000000,'owen','https://x.com/owen/status/1900000000000000002',NULL,NULL,61,X'DBBD2FC315395085E600D3E9');
INSERT INTO "posts" VALUES(3,'1900000000000000003','Shelter open at Larkfield School for evacuated families',1773165720000000,'ana','https://x.com/ana/status/1900000000000000003',NULL,NULL,55,X'0731DAA01BC8DB45BA435B76');
INSERT INTO "posts" VALUES(4,NULL,'Ferry stopped',NULL,NULL,NULL,NULL,NULL,NULL,X'F11C5F565B3A41EADE46739B');
CREATE TABLE shown (number INTEGER PRIMARY KEY);
INSERT INTO "shown" VALUES(1);
INSERT INTO "shown" VALUES(3);
INSERT INTO "shown" VALUES(4);
CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "state" VALUES('identity','"DEF60BE841A57D91"');
INSERT INTO "state" VALUES('revision','1');
INSERT INTO "state" VALUES('cursor file FEED','{"offset": 603, "check": "01be03f12ea478f3782c81755ca3f7ea57a0ee8bd455c34f5a2d0a4697e27c52", "chain": "8RxfVls6QereRnOb", "unfinished": []}');
INSERT INTO "state" VALUES('reported figures','{}');
INSERT INTO "state" VALUES('reported revision','1');
INSERT INTO "state" VALUES('gaps','[]');
INSERT INTO "state" VALUES('reported','4');
CREATE INDEX posts_by_id ON posts (id) WHERE id IS NOT NULL;
CREATE INDEX aliases_by_id ON aliases (id);
CREATE INDEX cache_copies_by_group ON cache_copies (copy_group, flaws, time);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('posts',4);
COMMIT;
