<PokerGame name="Short-deck hold'em">
  <Description>
    Hold'em without the twos to fives. Everyone antes, and the dealer posts the only blind.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>9</MaxPlayers>
  <DeckCards>6-A</DeckCards>
  <Ante>10</Ante>
  <MinBet>10</MinBet>
  <Betting limit="no"/>
  <Sequences>
    <Sequence type="ante" call="no"/>
    <Sequence type="ante" seatsleftofdealer="0"/>
    <Sequence type="dealcard" street="Preflop" cardtype="player" cardvisibility="player" count="2"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Flop" cardtype="community" cardvisibility="all" count="3"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Turn" cardtype="community" cardvisibility="all"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="River" cardtype="community" cardvisibility="all"/>
    <Sequence type="bet"/>
  </Sequences>
  <Showdown>
    <Hand ranking="short-deck"/>
  </Showdown>
</PokerGame>
