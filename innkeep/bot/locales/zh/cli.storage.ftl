cli-backup = 创建备份，机器人运行时也可以
    .file = 写入位置（默认：data_dir 中的 backups 文件夹）
cli-restore = 用备份替换数据库，原有内容另存为一份备份
cli-to-postgres = 把 SQLite 数据库复制到配置中指定的空 PostgreSQL 数据库
